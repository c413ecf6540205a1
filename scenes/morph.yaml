description: Strands of light that flow into a word, then a logo, then a model
params:
  text: SPARK
  text2: REEL
  image: none         # a logo to use instead of the second word, in its own colours
  model: none         # a model to end on instead of the knot, in its own colours
  color: "#ffe9c4"    # of the words
  color2: "#2f8cff"   # in flight
  amount: 1
  hold: 1.2           # seconds that each shape stands
locals:
  travel: 1.9
  sweep: 0.06 * target.x + 0.1 * rand("late") ^ 3
  by1: 3.2
  by2: by1 + hold + travel
  by3: by2 + hold + travel
  end: by3 + hold + 2
  wound: tau * (mod(index, 23) / 23 + 7 * index / count)
  second:
    case: $image
    of: {none: {text: {text: $text2, width: 6, height: 2.2, fit: true}, color: color, by: by2 + sweep, over: travel}}
    else: {image: {file: $image, width: 5, height: 3.2, fit: true}, by: by2 + sweep, over: travel}
  third:
    case: $model
    of:
      none:
        path:
          points: [[0, -0.3, 0], [0.9, -0.08, -0.52], [1.44, 0.48, -0.52], [1.43, 1.07, 0], [0.92, 1.38, 0.52],
                   [0.17, 1.19, 0.52], [-0.48, 0.53, 0], [-0.73, -0.36, -0.52], [-0.52, -1.11, -0.52], [0, -1.4, 0],
                   [0.52, -1.11, 0.52], [0.73, -0.36, 0.52], [0.48, 0.52, 0], [-0.17, 1.19, -0.52], [-0.92, 1.38, -0.52],
                   [-1.43, 1.08, 0], [-1.44, 0.48, 0.52], [-0.9, -0.08, 0.52]]
          closed: true
        # Threads that wind around a trefoil knot.
        position: 0.2 * [cos(wound), sin(wound), cos(wound * 2 + 1)] + 0.008 * [gauss("x"), gauss("y"), gauss("z")]
        color: mix(color2, color, (0.5 + 0.5 * cos(3 * tau * index / count)) ^ 2)
        by: by3 + sweep
        over: travel
    else: {model: {file: $model, size: 2.8}, by: by3 + sweep, over: travel}
  # From 0 to 1 and back, on the way to the second shape and to the third.
  lap: clamp((t - if(t < by2 + hold / 2, by2, by3)) / travel + 1, 0, 1)
  flight: sin(pi * lap) ^ 2
  parting: max(t - end + 1.6, 0)
  stir: 0.3 * flight + 0.8 * parting ^ 2
  swirl: "[noise(position.x * 0.8, position.y * 0.8, t * 0.4), noise(position.x * 0.8 + 9, position.y * 0.8, t * 0.4), 0]"
  moving: min(smoothstep(0, 1.2, speed) + 0.6 * flight + parting, 1)
  turn: 0.9 * smoothstep(by3 - travel, end + 1, t)
  # What is farther is dimmer, which gives a model its depth.
  shade: 1 + smoothstep(by3 - travel, by3, t) * 0.3 * (clamp(dot(position, [sin(turn), 0.4, cos(turn)]), -1.5, 0.8) - 0.8)
duration: end + 0.1
tick_rate: 15
camera: {position: [12 * sin(turn), 3 * turn, 12 * cos(turn)], look_at: [0, 0, 0], frame: [8, 4.5]}
post: {bloom: 0.2}

emitters:
  grains: &grain
    shape: {ring: {radius: 1.7}}
    rotation: [65, 0, 12]
    position: (mod(index, 15) - 7) * [0.17, 0.03, 0]
    even: true
    bursts: 160000 * amount
    life: end
    speed: 0
    forces: [turbulence: {strength: 1.1, scale: 1.1, flat: true}, drag: 1.5]
    target:
      - {text: {text: $text, width: 6, height: 2.2, fit: true}, color: color, by: by1 + sweep, over: 2.2}
      - $second
      - $third
    offset: stir * swirl + parting ^ 2 * (0.1 + 0.7 * rand() ^ 3) * [gauss("u"), gauss("v"), gauss("w")]
    size: (0.011 - 0.003 * max(moving, smoothstep(by1 - 0.3, by1 - 1, t))) / sqrt(amount)
    color: mix(source * shade, color2, 0.85 * max(0.8 * moving, smoothstep(by1 - 0.3, by1 - 1.5, t)))
    alpha: smoothstep(0, 0.9, t) ^ 2 * smoothstep(1.6, 0.2, parting) ^ 2 * (0.9 - 0.45 * moving)
    draw: {as: disc, blend: alpha}
  sparks:
    <<: *grain
    bursts: 1500 * amount
    offset: stir * (swirl + 0.5 * [gauss("u"), gauss("v"), gauss("w")])
    size: 0.008 + 0.02 * rand() ^ 8
    color: mix(color2, white, 0.5 * rand())
    alpha: smoothstep(0, 0.9, t) ^ 2 * smoothstep(1.6, 0.2, parting) * moving
    draw: {intensity: 7 + 6 * sin(age * (8..20) + id)}
