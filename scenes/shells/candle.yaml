description: A Roman candle, which shoots small stars up one after another
extends: comet
params:
  color: {pick: ["#ff2a18", "#30ff50", "#4070ff", "#ffc030"]}
  shots: 8
  interval: 0.55
  burn: 1.7 * bulk ^ 0.3
  star_size: 1.4
  wake: 0.35
  wake_tint: 0
  wake_glow: 1
  sparks: 120
  spark_life: 0.5
  cone: 3
locals:
  radius: 60 * bulk ^ 0.7 * reach
emitters:
  lift: {bursts: [{count: whole, every: interval, repeat: shots}], size: [2.5 * grain, 5 * grain]}
  star: {bursts: [{count: 1, every: interval, repeat: shots}], speed: launch * (0.9..1.1)}
  fuse: {bursts: [{count: 1, every: interval, repeat: shots}]}
