package policy

import "github.com/ccompress/ccompress/internal/codec/nn"

// A Head is one run of a per-move head: a perceptron with two hidden layers,
// whose output is added to the move's logit. The first layer sums embeddings.
// The second and the output have a set of weights for each bucket, like the
// layer stacks of NNUE.
type Head struct {
	Move     int // among the legal ones
	Bucket   int
	Features []uint16
	// Activations holds the two hidden layers, and the output reads both. The
	// first ends in a constant, which gives the second its bias. The second is
	// padded with zeros to a whole vector.
	Activations [2 * HeadWidth]uint8
	sums        [HeadWidth]int16
}

// DenseRows lists the first rows of a table in order, which makes the sparse
// kernels of package nn compute a dense layer.
var DenseRows = func() (rows [HeadWidth]uint16) {
	for i := range rows {
		rows[i] = uint16(i)
	}
	return rows
}()

// runHeads adds the embeddings of each head's features to its sums, and its
// output to its move's logit. Its tables are input and the next two. It goes
// layer by layer, so that the processor can overlap the heads.
func runHeads(logits []int32, heads []Head, w *Weights, input TableID) {
	for i := range heads {
		h := &heads[i]
		nn.AddRows(h.sums[:], w[input], h.Features)
		nn.ClippedReLU(h.Activations[:HeadWidth], h.sums[:])
		h.Activations[HeadWidth-1] = nn.MaxActivation
	}
	for i := range heads {
		h := &heads[i]
		nn.DotRows(h.sums[:], h.Activations[:HeadWidth], w[input+1][h.Bucket*HeadHiddenWidth*HeadWidth:], DenseRows[:HeadHiddenWidth], HiddenShift)
		clear(h.sums[HeadHiddenWidth:])
	}
	for i := range heads {
		h := &heads[i]
		nn.ClippedReLU(h.Activations[HeadWidth:], h.sums[:])
	}
	for i := range heads {
		h := &heads[i]
		nn.DotRows(h.sums[:], h.Activations[:], w[input+2], DenseRows[h.Bucket:h.Bucket+1], OutputShift)
		logits[h.Move] += int32(h.sums[0])
	}
}
