fps: 30
name: a
fps: 24
