// Package features extracts the sparse binary features that the networks of
// package policy take as input. A feature is an index into a table: of a single
// weight for the fast ranker and the network's first stage, and elsewhere of an
// embedding. Each table is a sequence of groups, and a group's constant is its
// first index.
//
// Everything is seen from the side to move, with the board flipped for Black.
//
// Format 1 freezes every index, since the weights were trained on them. A new
// feature needs new weights, and so a new format.
package features
