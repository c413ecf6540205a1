"""Synthetic tracks whose beats are known."""

import numpy as np

RATE = 44100


def beat_times(start, *parts):
    """Each part is (bpm, beats)."""
    gaps = np.concatenate([np.full(count, 60 / bpm) for bpm, count in parts])
    return start + np.concatenate([[0], np.cumsum(gaps)[:-1]])


def tone(hertz, seconds):
    return np.sin(2 * np.pi * hertz * np.arange(int(seconds * RATE)) / RATE)


def add(track, at, sound):
    part = track[round(at * RATE):][:len(sound)]
    part += sound[:len(part)]


def drums(beats, noise=0.0, band=False, seed=1):
    """A kick on every beat. With `band`: kick and snare in turn, hi-hats on the eighths, and held chords."""
    random = np.random.default_rng(seed)
    t = np.arange(RATE // 4) / RATE
    hiss = random.normal(size=len(t))
    kick = np.sin(2 * np.pi * (50 * t + 2.5 * (1 - np.exp(-35 * t)))) * np.exp(-18 * t) + 0.1 * hiss * np.exp(-200 * t)
    snare = (0.25 * hiss + 0.4 * np.sin(2 * np.pi * 190 * t)) * np.exp(-25 * t)
    hat = 0.05 * np.diff(hiss, 2) * np.exp(-70 * t[2:])
    track = noise * random.normal(size=int((beats[-1] + 1) * RATE))
    for i, (at, gap) in enumerate(zip(beats, np.gradient(beats))):
        add(track, at, (snare if band and i % 2 else kick) * (1 if i % 4 == 0 else 0.75))
        if band:
            add(track, at, hat)
            add(track, at + gap / 2, hat)
        if band and i % 4 == 0:
            chord = sum(tone(110 * 2 ** ((note + i % 12) / 12), 4 * gap) for note in (0, 12, 16, 19))
            add(track, at, 0.06 * chord * np.hanning(len(chord)) ** 0.3)
    return 0.5 * track
