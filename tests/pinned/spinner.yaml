duration: 1.5
loop: true
breaks_at: 0.4
params: {pace: 1}
emitters:
  wheel:
    rate: 30 * (1 + shared_rand("rate") * sin(t * tau / 1.5))
    life: 0.5..2.5
    heading: 240 * t
    speed: pace
