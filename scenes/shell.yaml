description: One firework shell or cake, from the trade's words for it
params:
  shell: 4" Red Chrysanthemum To Gold w/ Blue Pistil
  set: {}                  # params for the shell, such as {text: HELLO}
duration: auto
camera: {view: fit, strays: 0, shutter: 180}
post: {bloom: 0.5}

cues:
  - {shell: $shell, set: $set}
