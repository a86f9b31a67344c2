description: A wall of irregular chunks is undercut from one end.
family: stress
structure: {shape: voronoi-wall}
material: brick
chunks: 1000
