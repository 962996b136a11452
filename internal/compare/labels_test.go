package compare

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/plot/vg"
)

func TestLabelsHideNothing(t *testing.T) {
	frame := vg.Rectangle{Max: vg.Point{X: 400, Y: 300}}
	random := rand.New(rand.NewPCG(1, 1))
	within := func(low, high float64) vg.Length { return vg.Length(low + (high-low)*random.Float64()) }
	for chart := range 200 {
		// Five clusters of three, as rows of much the same speed and size make.
		var labels []label
		for range 5 {
			cluster := vg.Point{X: within(50, 350), Y: within(25, 275)}
			for range 3 {
				dot := cluster.Add(vg.Point{X: within(-8, 8), Y: within(-8, 8)})
				labels = append(labels, label{dot: dot, size: vg.Point{X: within(12, 75), Y: 12}})
			}
		}
		placeLabels(labels, frame)
		for i, l := range labels {
			hidden := overlap(l.box, l.box) - overlap(l.box, frame)
			for j, other := range labels {
				if hidden += overlap(l.box, around(other.dot, vg.Point{X: dotRadius, Y: dotRadius})); j != i {
					hidden += overlap(l.box, other.box)
				}
			}
			if hidden > 1 {
				t.Errorf("chart %d: label %d hides %.1f square points", chart, i, hidden)
			}
		}
	}
}

func TestLoneLabelIsRightOfItsDot(t *testing.T) {
	labels := []label{{dot: vg.Point{X: 50, Y: 50}, size: vg.Point{X: 30, Y: 12}}}
	placeLabels(labels, vg.Rectangle{Max: vg.Point{X: 100, Y: 100}})
	if l := labels[0]; l.far || l.box.Min != (vg.Point{X: 50 + labelGap, Y: 44}) {
		t.Errorf("label is %+v", l)
	}
}
