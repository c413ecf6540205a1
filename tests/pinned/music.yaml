# There is no file, so this hears the stand-in.
music: {bpm: 132, first_beat: 0.1}
emitters:
  levels:
    rate: 100
    life: 1
    rules:
      start:
        of_audio: audio()
        of_band: audio(60, 250)
        of_own_band: audio(40 + 60 * id, 90 + 70 * id, 0.02, 0.3)
        of_beats: [beat + beat_in_bar / 8, since_beat, beat_strength]
        of_onsets: [since_onset(), "onset_strength(2000, 9000)", 0]
  bursts:
    bursts: [{on: beat, count: 2 + 5 * audio()}, {on: onset, band: [30, 120], count: 2}]
    events:
      - {when: beat, spawn: echoes}
      - {when: bar, spawn: echoes}
      - {when: {onset: {band: [5000, 15000]}}, spawn: echoes, chance: 0.3}
  echoes: {life: 1}
