description: |-
  The mechanism of forms.inp, and phases for what only YAML can write. The rates are
  made up; the thermo data are from GRI-Mech 3.0.
units: {length: cm, quantity: mol, activation-energy: cal/mol}

phases:
- name: gas
  thermo: ideal-gas
  elements: [H, O, N]
  species:
  - parts/species.yaml/species: [H2, O2, H, O, OH, HO2, H2O, N2]
  kinetics: gas
- name: extras
  thermo: ideal-gas
  species:
  - parts/species.yaml/species: all
  - other-species: all
  kinetics: gas
  reactions: [other-reactions]
- name: subset
  thermo: ideal-gas
  elements: [H, O]
  skip-undeclared-elements: true
  species:
  - parts/species.yaml/species: [H2, O2, H, O, OH, HO2, N2]
  kinetics: gas
  skip-undeclared-third-bodies: true
  reactions:
  - reactions: declared-species
  - other-reactions: none
- name: modified
  thermo: ideal-gas
  species:
  - parts/species.yaml/species: all
  kinetics: gas
  explicit-third-body-duplicates: modify-efficiency
  reactions: [overlapping]
- name: isotope
  thermo: ideal-gas
  elements:
  - default: [H]
  - isotopes: [O]
  species:
  - parts/species.yaml/species: [H2O]
- name: dense
  thermo: Peng-Robinson

isotopes:
- {symbol: O, atomic-weight: 17.999}

reactions:
- equation: H + O2 <=> O + OH
  rate-constant: [1.1e+14, 0, 15400]
- equation: H + OH + M <=> H2O + M
  rate-constant: {A: 3.6e+16 m^6/kmol^2/s, b: -2, Ea: 0}
  efficiencies: {H2O: 3.5, H2: 0.7}
- equation: H + O2 (+M) <=> HO2 (+M)
  type: falloff
  high-P-rate-constant: &recombination {A: 4.4e+12, b: 0.45, Ea: 0}
  low-P-rate-constant: {A: 6.1e+20, b: -1.7, Ea: 2.092 kJ/mol}
  Troe: {A: 0.58, T3: 140, T1: 4200, T2: 5000}
  efficiencies: {H2O: 0}
- equation: H + O2 (+ H2O) <=> HO2 (+ H2O)
  type: falloff
  high-P-rate-constant: *recombination
  low-P-rate-constant: {A: 3.3e+19, b: -1, Ea: 0}
  SRI: {A: 0.45, B: 797, C: 979}
- equation: 2 OH (+M) <=> HO2 + H (+M)
  type: chemically-activated
  low-P-rate-constant: {A: 2.8e+5, b: 1.5, Ea: 3300}
  high-P-rate-constant: {A: 5.9e-14, b: 6.7, Ea: 3000}
  SRI: {A: 0.45, B: 797, C: 979, D: 1.1, E: 0.2}
- equation: HO2 + H <=> H2 + O2
  type: pressure-dependent-Arrhenius
  rate-constants:
  - {P: 0.1 atm, A: 4.0e+14, b: -0.6, Ea: 0}
  - {P: 1013250, A: 3.0e+14, b: -0.5, Ea: 0}
  - {P: 0.1 atm, A: -1.0e+14, b: -0.6, Ea: 900}
- equation: O + H2 <=> H2O
  type: Chebyshev
  units: {length: m, quantity: kmol, pressure: atm}
  temperature-range: [290, 3000]
  pressure-range: [0.01, 101.325 bar]
  data: [[5.2, -1.1, -0.12], [1.9, 1.0, 0.007]]
- equation: H2 + 0.5 O2 => H2O
  rate-constant: {A: 2.0e+11, b: 0, Ea: 30 kcal/mol}
  orders: {H2: 0.25, O2: 0, N2: -0.5}
  negative-orders: true
  nonreactant-orders: true
- equation: HO2 + OH <=> H2O + O2
  rate-constant: {A: 2.7e+13, b: 0, Ea: -480}
  duplicate: true
- equation: HO2 + OH <=> H2O + O2
  rate-constant: {A: -1.0e-12 cm^3/molec/s, b: 0, Ea: 900 K}
  negative-A: true
  duplicate: true
- equation: H + O2 + N2 <=> HO2 + N2
  rate-constant: {A: 2.6e+19, b: -1.24, Ea: 0}
- equation: H2 + H <=> H + H2
  rate-constant: {A: 1.0e+13, b: 0, Ea: 8000}

other-species:
- name: H2O+
  composition: {H: 2, O: 1, E: -1}
  thermo: {model: constant-cp, T0: 1000 K, h0: 1000 kJ/mol, s0: 2.4e+2, cp0: 41 J/mol/K}
- name: e
  composition: {E: 1}
  thermo:
    model: NASA9
    temperature-ranges: [298.15, 1000, 6000]
    data:
    - [0, 0, 2.5, 0, 0, 0, 0, -745.375, -11.72081224]
    - [0, 0, 2.5, 0, 0, 0, 0, -745.375, -11.72081224]
- name: NO
  composition: {N: 1, O: 1}
  thermo:
    model: Shomate
    temperature-ranges: [298, 1200]
    data: [[23.8, 12.6, -1.14, -1.5, 0.214, 83.4, 237.1]]

other-reactions:
- units: {activation-energy: eV}
- equation: H2O+ + e => H + OH
  rate-constant: {A: 1.0e+18, b: -0.5, Ea: 0.1}
- equation: 2 NO + H2O <=> N2 + O2 + H2O
  type: three-body
  rate-constant: {A: 1.0e+15, b: 0, Ea: 1}
  efficiencies: {H2O: 0.5}
- equation: H + OH (+M) <=> H2O (+M)
  type: falloff
  high-P-rate-constant: {A: 2.5e+13, b: 0.2, Ea: 0}
  low-P-rate-constant: {A: 4.5e+25, b: -3, Ea: 0}
  Tsang: {A: 0.95, B: -1.0e-4}
  default-efficiency: 0.5
  efficiencies: {N2: 1}
- equation: H + O2 (+M) <=> HO2 (+M)
  type: linear-Burke
  colliders:
  - name: M
    type: falloff
    high-P-rate-constant: {A: 4.4e+12, b: 0.45, Ea: 0}
    low-P-rate-constant: {A: 6.1e+20, b: -1.7, Ea: 0.02}
    Troe: {A: 0.5, T3: 0, T1: 1.0e+30}
  - name: N2
    efficiency: {A: 12, b: -0.3, Ea: 0.02}
  - name: H2O
    efficiency: {A: 8, b: 0.1, Ea: 0}
    type: pressure-dependent-Arrhenius
    rate-constants:
    - {P: 0.1 atm, A: 4.0e+14, b: -1.6, Ea: 0}
    - {P: 100 atm, A: 3.0e+17, b: -1.6, Ea: 0}
  - name: H2
    efficiency: {A: 2, b: 0, Ea: 0}
    type: Chebyshev
    temperature-range: [290, 3000]
    pressure-range: [0.01 atm, 100 atm]
    data: [[10.2, 1.1], [-0.3, 0.1]]

overlapping:
- equation: H + O2 + M <=> HO2 + M
  rate-constant: {A: 2.8e+18, b: -0.86, Ea: 0}
  efficiencies: {N2: 2}
- equation: H + O2 + N2 <=> HO2 + N2
  rate-constant: {A: 2.6e+19, b: -1.24, Ea: 0}
