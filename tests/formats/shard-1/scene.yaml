# Two frames each of red, green and blue, under a 1 kHz tone. With sparkreel 0.1.0:
#   for i in 1 2; do sparkreel render scene.yaml --shard $i/2 -o $i.mkv -o $i.mp4; done
size: 16x16
fps: 500
duration: 0.012
camera: pixels
music: tone.wav
emitters:
  card:
    {bursts: {count: 1}, position: [8, 8], life: 9, speed: 0, size: 40, draw: square,
     color: "t < 0.003 ? red : t < 0.007 ? lime : blue"}
