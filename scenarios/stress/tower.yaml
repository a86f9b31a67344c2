description: A solid tower loses a quarter of its first free floor.
family: stress
structure: {shape: tower}
width: 8
floors: 40
