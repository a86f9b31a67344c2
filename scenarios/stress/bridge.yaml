description: A continuous deck loses its middle pier.
family: stress
structure: {shape: bridge}
material: reinforced-concrete
bays: 4
