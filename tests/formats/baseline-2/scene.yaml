size: 48x27
fps: 10
duration: 2
camera: {position: [0, 1, 6], look_at: [0, 1, 0], roll: 5 * t, shutter: 180}
post: {bloom: 0.2, exposure: t > 1.5}
sky: {top: navy}
fog: {density: 0.01}
lights: {lamp: {point: [sin(t), 2, 2]}}
objects:
  floor: {plane: {}, material: {texture: dot.png, tile: 2}}
  sail: {model: sail.obj, position: [90, 0, 0]}
  sign: {polygon: [[0, 0], [1, 0], [0, 1]], position: [90, 0, 0]}
emitters:
  sprite: &late {bursts: {at: 1, count: 2}, life: 0.5, draw: {texture: dot.png}}
  card: {<<: *late, size: [0.2, 0.1], draw: {as: card}}
  puff: {<<: *late, draw: {as: puff}, light: {intensity: age}}
  ribbon: {<<: *late, draw: {as: ribbon, blend: [src_alpha, one]}}
  solid: {<<: *late, draw: {as: {model: rock}}}
cues: {effect: flash.json, at: 1.2}
