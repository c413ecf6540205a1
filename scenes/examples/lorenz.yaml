# Neighbours part and spread over the two wings of the Lorenz attractor.
duration: 20
prewarm: 1
camera: {position: [0, -75, 25.1], look_at: [0, 0, 25]}
post: {bloom: 0.3}
emitters:
  tracers:
    bursts: 60000
    life: forever
    position: [0, 0, 25]
    shape: {sphere: 15}
    rules:
      start: {pace: 0.4}
      per_second:
        position:
          - pace * 10 * (position.y - position.x)
          - pace * (position.x * (28 - position.z) - position.y)
          - pace * (position.x * position.y - 8 / 3 * position.z)
    size: 0.25
    color: {over: speed, curve: {10: royalblue, 45: orchid, 80: gold}}
    alpha: 0.5
