description: A block of concrete panels loses its ground floor's walls, room by room.
family: stress
structure: {shape: apartment}
bays: 4
floors: 6
