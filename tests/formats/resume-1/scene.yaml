# Two frames each of red, green and blue. With sparkreel 0.1.0:
#   sparkreel render scene.yaml --resume -o whole.mkv
#   sparkreel render scene.yaml --resume -o cut.mkv -o %d.png     # which failed at its third segment
size: 16x16
fps: 1
duration: 6
camera: pixels
emitters:
  card:
    {bursts: {count: 1}, position: [8, 8], life: 9, speed: 0, size: 40, draw: square,
     color: "t < 1.5 ? red : t < 3.5 ? lime : blue"}
