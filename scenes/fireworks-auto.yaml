description: A firework show that is fired to any music
extends: night
music: {}
duration: music
params:
  energy: 0               # from -1, as if the whole song were quiet, to 1, as if it were loud
  # Colours that go together. Each phrase takes another pair.
  color: {choose: [Red, Blue, Green, Purple, Red, Aqua, Pink], by: palette}
  accent: {choose: [Silver, Gold, Purple, Gold, Gold, Red, Silver], by: palette}
  width: 540
  height: 250
  distance: 420
locals:
  # The show counts in ticks: beats or, in a fast song, every other beat.
  stride: if(tempo > 146, 2, 1)
  tick: phrase_beat / stride
  ticks_left: (phrase_beats - phrase_beat) / stride
  tick_length: stride * beat_length
  bar: floor(tick / 4)
  side: 2 * mod(index, 2) - 1
  swing: 2 * mod(bar + phrase, 2) - 1
  middle_out: index - (count - 1) / 2
  # Steps of a length that no list's divides, so that no phrase is like the one before.
  palette: floor(7 * shared_rand("palette")) + phrase * (1 + floor(6 * shared_rand("palette step")))
  figure: mod(floor(4 * shared_rand("figure")) + phrase + floor(phrase / 4), 4)
  flower: floor(5 * shared_rand("flower")) + phrase * (1 + floor(4 * shared_rand("flower step")))

  # The last break needs a few seconds to open, and the first as long to climb.
  playing: time_left > 3.137 and fract(tick) == 0
  last: time_left > 3.137 and (beats_left == 0 or time_left - beat_length <= 3.137)
  aloft: t > 4.2
  closing: beats_left < 2 * stride or time_left < 3.137 + 2 * tick_length
  finale_phrases: min(2 * stride + (time_left + t > 150.137), max(floor((phrase + phrases_left + 1) / 3), 1))
  finale: playing and not closing and phrases_left < finale_phrases
  golden: beats_left < 10 * stride or time_left < 3.137 + 10 * tick_length
  # The sky empties before a louder phrase, and in a break of the music.
  lift: phrases_left == finale_phrases or (phrases_left > finale_phrases and next_level > level + 0.35)
  heard: beat_level > level - 0.6 and audio() > 0.015
  body: playing and phrases_left >= finale_phrases and not (lift and ticks_left <= 3) and heard
  # A song that hardly changes still rises and falls.
  mood: level + energy + 0.22 * (mod(phrase, 3) - 1)
  quiet: body and mood < 0.32
  steady: body and mood >= 0.32 and mood < 0.68
  loud: body and mood >= 0.68

  # Short lifts fill the sky from the water up. So many shells need thin smoke, or they are lost in it.
  low: {rise: 0.55, smoke: 0.5}
  middle: {rise: 0.75, smoke: 0.5}
  high: {rise: 1.1, smoke: 0.5}
  crown: {rise: 0.7, smoke: 0.7}

cues:
  # The opening: a front of mines, while the first shells climb.
  - {on: pulse, chance: beat == 1, shell: [4", $color, Mine], repeat: 5, position: [100 * middle_out, 0, 10]}

  # Quiet: one slow shell at a time, and single comets that keep the pulse.
  - on: pulse
    chance: quiet and aloft and tick == 0
    shell: {choose: [6" Gold Willow, 6" Gold Palm w/ Tail, 6" Silver Horsetail, 6" Brocade Crown, 6" White Strobe], by: flower}
    set: $crown
  - on: pulse
    chance: quiet and t > 3.6 and tick > 0 and tick % 4 == 0 and bar % 2 == 0
    shell: [5", $color, Dahlia]
    set: $middle
    repeat: 2
    position: [140 * side, 0, 0]
  - on: pulse
    chance: quiet and t > 3.3 and tick % 8 == 4
    shell: [4", $color, Peony]
    set: $middle
    position: [170 * swing * (1 - 2 * (bar > 1)), 0, 0]
  - on: pulse
    chance: quiet and tick % 2 == 0 and figure % 2 == 0 and ticks_left > 2
    shell: [4", $accent, Comet]
    position: [(4 - 4 * figure) * 15 * ((tick / 2) % 7 - 3), 0, 10]
  - on: pulse
    chance: quiet and tick % 4 == 2 and figure % 2 == 1
    shell: [4", $accent, Comet]
    repeat: 2
    position: [side * (45 + 50 * (bar % 4)), 0, 10]
    rotation: [0, 0, 22 * side * (2 - figure)]

  # Steady: the middle calls on the first beat of a bar and the wings answer, over a figure of low pieces.
  - on: pulse
    chance: steady and aloft and tick % 8 == 0
    shell: [6", $color, {choose: [Chrysanthemum, Dahlia, Peony, Crossette, Chrysanthemum], by: flower}]
    set: $crown
  - on: pulse
    chance: steady and aloft and tick % 8 == 4
    shell: [5", $accent, {choose: [Peony, Chrysanthemum, Dahlia, Ring, Palm], by: flower}]
    set: $middle
    repeat: 2
    position: [165 * side, 0, 0]
  - on: pulse
    chance: steady and aloft and tick % 4 == 2 and ticks_left > 2
    shell: [4", $color, Peony]
    set: $low
    repeat: 2
    position: ["side * if(bar % 2, 65, 200)", 0, 0]
  - on: pulse             # mines that walk in from the wings, or out to them
    chance: steady and figure % 2 == 0 and tick % 4 > 0
    shell: [3", $accent, Mine]
    repeat: 2
    position: [side * (130 + 80 * (1 - figure) * (2 - tick % 4)), 0, 10]
  - on: pulse             # comets that chase across the front, there and back
    chance: steady and figure == 1 and tick % 4 < 3
    shell: [4", $accent, Comet]
    repeat: 2
    every: tick_length / 2
    position: [swing * 88 * (2 * (tick % 4) + index - 2.5), 0, 10]
    rotation: [0, 0, -12 * swing]
  - on: pulse             # comets that cross
    chance: steady and figure == 3 and tick % 2 == 1
    shell: [4", $accent, Comet]
    repeat: 4
    position: [side * (130 + 70 * (floor(index / 2) - 0.5)), 0, 10]
    rotation: [0, 0, 50 * side * (floor(index / 2) - 0.5)]

  # The lift into a louder phrase: comets race in from both wings, and then there is a breath.
  - on: pulse
    chance: playing and lift and ticks_left <= 3 and ticks_left > 2
    shell: 4" Silver Comet
    repeat: 12
    at: floor(index / 2) * tick_length / 4
    position: [side * (240 - 42 * floor(index / 2)), 0, 10]
    rotation: [0, 0, 14 * side]

  # Loud: a great shell and a front of mines open the phrase; then a break on every beat, spreading from the middle.
  - on: pulse
    chance: (loud or (finale and not golden)) and aloft and tick % 8 == 0
    shell: [7", $color, {choose: [Chrysanthemum, Peony, Dahlia, Peony, Chrysanthemum], by: flower}, w/, $accent, Pistil]
    set: $crown
    position: [0, 0, -30]
  - {on: pulse, chance: loud and tick == 0, shell: [4", $accent, Mine], repeat: 7, position: [75 * middle_out, 0, 10]}
  - on: pulse
    chance: loud and aloft and tick % 8 == 4
    shell: [5", $accent, {choose: [Peony, Chrysanthemum, Dahlia, Ring, Palm], by: flower}]
    set: $middle
    repeat: 3
    position: [175 * middle_out, 0, -20]
  - on: pulse
    chance: loud and aloft and tick % 4 > 0 and ticks_left > 1
    shell: [4", {choose: [$color, $accent], by: (tick % 4 == 2) * (bar % 2 == 0)}, Peony]
    set: {choose: [$low, $high], by: (tick % 4 == 2)}
    repeat: 2
    position: ["side * (140 + 75 * (tick % 4 - 2) * if(figure < 2, 1, swing))", 0, 0]
  - on: pulse             # fans
    chance: loud and tick % 8 == 4 and figure % 2 == 0
    shell: [5", $color, Comet]
    repeat: 7
    every: tick_length / 8 * (figure == 2)
    rotation: [0, 0, 14 * middle_out * (1 - 2 * (bar > 1))]
    position: [0, 0, 10]
  - on: pulse             # the backbeat
    chance: loud and tick % 2 == 1 and (figure % 2 == 1 or bar % 2 == 0) and tick > 1
    shell: [3", {choose: [$color, $accent], by: (tick - 1) / 2}, Mine]
    repeat: 4 - (tick % 4 == 3)
    position: [140 * middle_out, 0, 10]
    rotation: [0, 0, -8 * middle_out]

  # The finale: colour on three levels, then gold, then a breath and one last blow.
  - on: pulse
    chance: finale and not golden and aloft
    shell: [5", {choose: [$color, $accent], by: tick}, {choose: [Peony, Dahlia, Peony, Ring], by: tick + bar}]
    set: {choose: [$middle, $high], by: tick}
    repeat: 2
    position: [side * (215 - 55 * ((3 * tick) % 4)), 0, -20]
  - on: pulse
    chance: finale and not golden and aloft and tick % 2 == 1
    shell: [4", $color, Peony]
    set: $low
    repeat: 3 + (tick % 4 == 3)
    position: [145 * middle_out, 0, 0]
  - on: pulse
    chance: finale and tick % 2 == 0
    shell: [4", {choose: [$accent, Gold], by: golden}, Mine]
    repeat: 5 + (tick % 4 == 0)
    position: [92 * middle_out, 0, 10]
  - on: pulse
    chance: finale and golden and aloft
    shell: {choose: [5" Brocade Crown, 4" Gold Crackle], by: tick}
    set: {choose: [$high, $low], by: tick}
    repeat: 2
    position: [side * (215 - 55 * ((3 * tick + bar) % 4)), 0, -20]
  - {on: pulse, chance: last and aloft, shell: 7" Brocade Crown w/ White Strobe Pistil, set: $crown, repeat: 3, position: [175 * middle_out, 0, -40]}
  - {on: pulse, chance: last and aloft, shell: 4" Salute, set: $middle, repeat: 4, position: [140 * middle_out, 0, 20]}
  - {on: pulse, chance: last, shell: 5" Silver Mine, repeat: 7, position: [75 * middle_out, 0, 20]}
