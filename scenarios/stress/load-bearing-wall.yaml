description: Concrete floors on three brick walls, of which the middle one is knocked out.
family: stress
structure: {shape: load-bearing-wall}
material: brick
floors: 3
