description: Sparks that drop to a twentieth of their speed, and pick up again
duration: 5
prewarm: 1.5
time_scale: {over_time: {1: 1, 1.4: 0.05, 3.6: 0.05, 4: 1}, ease: smooth}
camera: {position: [t - 3, 0.8, 5], look_at: [0, 0.5, 0], fov: 30}
post: {bloom: 0.5}
cues: [sparks]
