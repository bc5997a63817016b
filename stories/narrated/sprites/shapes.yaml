# The source of ../shapes.mp4: segue export sprites/shapes.yaml -o shapes.mp4 --fps 30
size: 640x360
background: "#172033"
loop: 4s
children:
  mark: {circle: 170, fill: "#38bdf8", x: 170}
story:
  - morph@mark: {star: 220, fill: "#fbbf24", x: 320, with: 1s}
  - wait: 1.3s
  - morph@mark: {heart: 190, fill: "#fb7185", x: 470, with: 1s}
  - wait: 1.3s
  - morph@mark: {circle: 170, fill: "#38bdf8", x: 170, with: 1.1s}
