# A swirling cloud gathers into a word, from left to right.
duration: 5
camera: {position: [0, 0, 5]}
post: {bloom: 0.4}
emitters:
  motes:
    bursts: 30000
    life: forever
    shape: {sphere: 2}
    speed: 0
    forces: [{turbulence: {strength: 3, scale: 1.5}}, {drag: 2}]
    target: {text: HELLO, by: 3.2 + 0.3 * target.x + (0..0.4), over: 2}
    size: 0.025
    color: {over: "distance(position, target)", curve: {0: gold, 0.5: tomato, 2: royalblue}}
    alpha: {over_time: {0: 0, 0.5: 0.7}}
