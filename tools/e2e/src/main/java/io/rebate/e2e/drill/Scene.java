package io.rebate.e2e.drill;

/** What a fault can reach. */
record Scene(Rig rig, Crowd crowd, Readers readers, Canaries canaries, Expected expected) {}
