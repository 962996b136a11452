// Package policy runs the trained models that score legal moves, in integers
// alone; docs/models.md describes them. A score is a logit: 256 times the
// binary logarithm of a move's weight.
//
// Each model keeps the steps of its last run in exported fields, so that
// training runs the very code that archives depend on, and works back from it.
package policy

import (
	"github.com/ccompress/ccompress/internal/codec/features"
	"github.com/ccompress/ccompress/internal/codec/nn"
)

// An ID names one table of weights.
type ID int

// The tables. A Tower has three in a row.
const (
	Glimpse ID = iota
	Glance
	Position
	Square
	Context
	Neighbor
	LookInput
	LookHidden
	LookOutput
	Opinion
	JudgeInput
	JudgeHidden
	JudgeOutput
	BlindInput
	BlindHidden
	BlindOutput
	Tables
)

// The widths of the layers.
const (
	TrunkWidth   = 256
	ContextWidth = TrunkWidth / 2 // the part of the trunk that towers see
	TowerWidth   = nn.Lanes
	TopWidth     = TowerWidth / 2 // a tower's second layer
)

// The right shifts that follow each product.
const (
	SquareShift  = 5
	ContextShift = 7
	HiddenShift  = 6
	OutputShift  = 5
)

// A Shape is the size of a table.
type Shape struct{ Rows, Width int }

// Size returns the table's length in bytes.
func (s Shape) Size() int { return s.Rows * s.Width }

// Shapes gives the size of each table.
var Shapes = [Tables]Shape{
	Glimpse:     {features.GlimpseEntries / nn.Lanes, nn.Lanes},
	Glance:      {features.GlanceEntries / nn.Lanes, nn.Lanes},
	Position:    {features.PositionRows, 2 * TrunkWidth},
	Square:      {features.SquareRows, TrunkWidth},
	Context:     {TowerWidth, ContextWidth},
	Neighbor:    {features.NeighborRows, TowerWidth},
	LookInput:   {features.LookRows + standingRows, TowerWidth},
	LookHidden:  {features.Classes * TopWidth, TowerWidth},
	LookOutput:  {features.Classes, 2 * TowerWidth},
	Opinion:     {TowerWidth, 2 * TowerWidth},
	JudgeInput:  {verdictRows, TowerWidth},
	JudgeHidden: {TopWidth, TowerWidth},
	JudgeOutput: {1, 2 * TowerWidth},
	BlindInput:  {verdictRows, TowerWidth},
	BlindHidden: {TopWidth, TowerWidth},
	BlindOutput: {1, 2 * TowerWidth},
}

// Weights holds the tables. A model reads only its own.
type Weights [Tables]nn.Table
