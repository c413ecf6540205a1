description: A whirl of sparks that gathers into a word or a logo
params:
  text: SPARKREEL
  image: none         # a logo to use instead, in its own colours
  color: white        # of the word; it tints a logo
  color2: "#3fa4ff"   # of the sparks in flight
  amount: 1
  hold: 1.5           # seconds that it stands complete before it fades
locals:
  span: {case: $image, of: {none: 6.4}, else: 4.4}
  grains: {case: $image, of: {none: 70000}, else: 170000}
  figure:
    case: $image
    of: {none: {text: {text: $text, width: span, height: 2.6, fit: true}}}
    else: {image: {file: $image, width: span, height: 2.8, fit: true}}
  ink: {case: $image, of: {none: color}, else: source * color}
  arrival: 2.8 + 1.3 * origin.x / span + 0.2 * noise(origin * 1.5) + 0.25 * rand("late") ^ 2
  away: max(arrival - age, 0) / 2
  # Each grain's way is worked back from its place, so neighbours fly together in sheets and strands.
  drifted: origin + away ^ 1.6 * (1.5 * [noise(origin.x * 0.7, origin.y, away), noise(origin.x * 0.7 + 9, origin.y, away), 0])
  curled: drifted + away * 0.4 * [noise(drifted * 1.6 + 4), noise(drifted * 1.6 - 7), 0]
  whirl: 1.1 * away ^ 2
  flown: curled * cos(whirl) + [-1.3 * curled.y, 0.5 * curled.x, 0] * sin(whirl) - origin
  scatter: away * [gauss("x"), gauss("y"), 0]
  landed: smoothstep(0.2, 0, away)
  risen: smoothstep(0, 0.9, age - 0.5 * rand("rise"))
duration: 4.7 + hold
tick_rate: 4  # grains are placed by formula
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: [span * 1.25, 4.5]}
post: {bloom: 0.15}

emitters:
  grains: &grain
    shape: $figure
    bursts: grains * amount
    life: 4.6 + hold
    speed: 0
    offset: flown + scatter * 0.15 * rand() ^ 6
    size: (0.008 + 0.003 * landed) / sqrt(amount)
    color: mix(color2, ink, landed)
    alpha: risen * (0.6 + 0.4 * landed) * smoothstep(life, life - 0.8, age) ^ 3
    draw: {as: disc, blend: alpha}
  sparks:
    <<: *grain
    bursts: 1800 * amount
    life: arrival
    offset: flown + scatter * 0.2
    size: 0.008 + 0.02 * rand() ^ 8
    color: mix(color2, white, 0.4 * rand())
    alpha: risen * (1 - landed)
    draw: {intensity: 9 + 7 * sin(age * (8..20) + id)}
