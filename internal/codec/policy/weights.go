// Package policy runs the trained networks that give each legal move a logit:
// 256 times the binary logarithm of its unnormalized probability. They use
// integers alone; docs/models.md describes them.
//
// Fast, Net and Rescorer keep the activations of their last run in exported
// fields, so that training runs the very code that archives depend on, and
// backpropagates from it. Each takes its weights as an argument.
//
// Format 1 freezes the layers, shifts, beams and buckets, the layout of a
// "ccompress model 1" file, and the weights that Format1 returns.
package policy

import (
	"github.com/ccompress/ccompress/internal/codec/features"
	"github.com/ccompress/ccompress/internal/codec/nn"
)

// A TableID names one table of weights.
type TableID int

// The tables, in the order of a model file. A Head has three in a row.
const (
	FastLinear TableID = iota
	Stage1Linear
	PositionEmbedding
	SquareEmbedding
	Stage2Projection // from the accumulator's output to a head
	RelativeEmbedding
	Stage2Input
	Stage2Hidden
	Stage2Output
	RescorerProjection // from a move's second-stage activations to its head
	RescorerInput
	RescorerHidden
	RescorerOutput
	ScoresOnlyInput // the rescorer without the network, for comparison
	ScoresOnlyHidden
	ScoresOnlyOutput
	NumTables
)

// The widths of the layers.
const (
	AccumulatorWidth = 512
	TransformedWidth = AccumulatorWidth / 2 // its output, after nn.PairwiseMul
	ProjectedWidth   = TransformedWidth / 2 // the part of that which the heads see
	HeadWidth        = nn.VectorWidth       // a head's first layer
	HeadHiddenWidth  = HeadWidth / 2        // its second
)

// The right shifts that rescale each quantized product.
const (
	SquareShift     = 5
	ProjectionShift = 7
	HiddenShift     = 6
	OutputShift     = 5
)

// Dims are the dimensions of a table.
type Dims struct{ Rows, Width int }

// Size returns the table's length in bytes.
func (d Dims) Size() int { return d.Rows * d.Width }

// TableDims gives the dimensions of each table.
var TableDims = [NumTables]Dims{
	FastLinear:         {features.NumFast / nn.VectorWidth, nn.VectorWidth},
	Stage1Linear:       {features.NumStage1 / nn.VectorWidth, nn.VectorWidth},
	PositionEmbedding:  {features.NumPosition, AccumulatorWidth},
	SquareEmbedding:    {features.NumSquare, TransformedWidth},
	Stage2Projection:   {HeadWidth, ProjectedWidth},
	RelativeEmbedding:  {features.NumRelative, HeadWidth},
	Stage2Input:        {features.NumStage2 + numRankFeatures, HeadWidth},
	Stage2Hidden:       {features.HeadBuckets * HeadHiddenWidth, HeadWidth},
	Stage2Output:       {features.HeadBuckets, 2 * HeadWidth},
	RescorerProjection: {HeadWidth, 2 * HeadWidth},
	RescorerInput:      {numRescorerFeatures, HeadWidth},
	RescorerHidden:     {HeadHiddenWidth, HeadWidth},
	RescorerOutput:     {1, 2 * HeadWidth},
	ScoresOnlyInput:    {numRescorerFeatures, HeadWidth},
	ScoresOnlyHidden:   {HeadHiddenWidth, HeadWidth},
	ScoresOnlyOutput:   {1, 2 * HeadWidth},
}

// Weights holds the tables. Each network reads only its own.
type Weights [NumTables]nn.Table
