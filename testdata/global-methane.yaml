# A made-up global mechanism with orders below 1. In a rich mixture its O2 stays near
# 1e-16 for good, and sets the rate of the first reaction.
units: {length: cm, quantity: mol, activation-energy: cal/mol}

phases:
- name: gas
  thermo: ideal-gas
  species:
  - gri30.yaml/species: [O2, H2O, CH4, CO, CO2, N2]
  kinetics: gas

reactions:
- equation: CH4 + 1.5 O2 => CO + 2 H2O
  rate-constant: {A: 4.0e+14, b: 0, Ea: 38000}
  orders: {CH4: 0.8, O2: 1}
- equation: CO + 0.5 O2 => CO2
  rate-constant: {A: 3.0e+14, b: 0, Ea: 40000}
  orders: {CO: 1, O2: 0.25, H2O: 0.5}
  nonreactant-orders: true
- equation: CO2 => CO + 0.5 O2
  rate-constant: {A: 6.0e+08, b: 0, Ea: 40000}
