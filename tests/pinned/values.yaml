# Each function is a variable, so that `dump` prints it whole.
locals:
  u: 8 * rand("u") - 4
  w: 2 * rand("w") + 0.001
emitters:
  functions_1:
    rate: 100
    life: 1
    shape: sphere
    rules:
      start:
        of_if: if(u < 0, u, 2)
        of_min: min(u, w, 1)
        of_max: max(u, w)
        of_clamp: clamp(u, -1, w)
        of_mix: mix(u, w, t)
        of_smoothstep: smoothstep(-2, 3, u)
        of_smoothstep_2: smoothstep(w)
        of_step: step(w, u)
        of_remap: remap(u, -4, 4, w, 9)
        of_abs: abs(u)
        of_sign: sign(u)
  functions_2:
    rate: 100
    life: 1
    shape: sphere
    rules:
      start:
        of_floor: floor(u)
        of_ceil: ceil(u)
        of_round: round(u)
        of_fract: fract(u)
        of_mod: mod(u, w)
        of_sqrt: sqrt(w)
        of_pow: pow(w, u)
        of_exp: exp(u * 5)
        of_log: log(w)
        of_sin: sin(u * 100)
        of_cos: cos(u * 100)
  functions_3:
    rate: 100
    life: 1
    shape: sphere
    rules:
      start:
        of_tan: tan(u)
        of_asin: asin(u / 4)
        of_acos: acos(u / 4)
        of_atan: atan(u)
        of_atan2: atan2(u, position.x)
        of_radians: radians(u)
        of_degrees: degrees(u)
        of_length: length(position)
        of_distance: distance(position, velocity)
        of_dot: dot(position, velocity)
        of_cross: cross(position, velocity)
  functions_4:
    rate: 100
    life: 1
    shape: sphere
    rules:
      start:
        of_normalize: normalize(position)
        of_rand: rand()
        of_rand_2: rand(u, w)
        of_rand_3: rand("one")
        of_rand_4: rand("each", t * 9)
        of_gauss: gauss("normal")
        of_shared_rand: shared_rand("all")
        of_shared_rand_2: shared_rand("beat", t * 3)
        of_noise: noise(u)
        of_noise_2: noise(position)
        of_noise_3: noise(u, w)
  functions_5:
    rate: 100
    life: 1
    shape: sphere
    rules:
      start:
        of_noise_4: noise(u, w, t)
        of_rgb: rgb(w * 99, 20, 200)
        of_hsv: hsv(u * 90, 0.8, w / 2)
        of_blackbody: blackbody(1000 + w * 4000)
        of_luminance: luminance(abs(position))
        of_image: image("blot.png", w / 2, u / 4)
        of_image_alpha: image_alpha("blot.png", w / 2, 0.4)
        of_image_luminance: image_luminance("blot.png", 0.5, w / 2)
        of_operators: u % w + u ^ 3 - w ^ u / w
  forms:
    rate: 100
    life: 1
    position: {csv: track.csv}
    size: {pick: [1, 2..3, 4], weights: [3, 1, 2]}
    color: {over_life: [white, gold, red..blue]}
    alpha: {over: speed, curve: {0: 0, 0.7: 1, 2: 0.2}}
    angle: {over_time: {0: 0, 1: 90, 3: -20}, ease: spline}
    offset: {path: [[0, 0, 0], [1, 2, 0], [2, 0, 1], [0, -1, 3]], over: age / life}
    speed: 0..2
  eases:
    rate: 100
    life: 1
    rules:
      start:
        by_linear: {over: w, curve: {0: 1, 1.2: 5, 2: -2}, ease: linear}
        by_hold: {over: w, curve: {0: 1, 1.2: 5, 2: -2}, ease: hold}
        by_smooth: {over: w, curve: {0: 1, 1.2: 5, 2: -2}, ease: smooth}
        by_in: {over: w, curve: {0: 1, 1.2: 5, 2: -2}, ease: in}
        by_out_quad: {over: w, curve: {0: 1, 1.2: 5, 2: -2}, ease: out_quad}
        by_in_out_cubic: {over: w, curve: {0: 1, 1.2: 5, 2: -2}, ease: in_out_cubic}
        by_in_expo: {over: w, curve: {0: 1, 1.2: 5, 2: -2}, ease: in_expo}
        by_out_back: {over: w, curve: {0: 1, 1.2: 5, 2: -2}, ease: out_back}
        by_in_out_elastic: {over: w, curve: {0: 1, 1.2: 5, 2: -2}, ease: in_out_elastic}
        by_out_bounce: {over: w, curve: {0: 1, 1.2: 5, 2: -2}, ease: out_bounce}
