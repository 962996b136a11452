package compare

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// A label is the room for the name of a dot.
type label struct {
	dot, size vg.Point
	avoid     vg.Rectangle // besides the other dots and labels

	box vg.Rectangle
	far bool // it needs a line to its dot
}

// sides are the directions from a dot to its label, the best first.
var sides = []vg.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}}

const (
	labelGap  = dotRadius + 2 // from the center of a dot
	labelStep = 7             // further out, where the dots are crowded
	maxSteps  = 8
)

// placeLabels gives each label a box within frame that hides no dot and no
// other label, as near to its dot as there is room. Later rounds let a label
// make way for those that were placed after it.
func placeLabels(labels []label, frame vg.Rectangle) {
	const rounds = 3
	for range rounds {
		for i := range labels {
			labels[i] = bestPlace(labels, i, frame)
		}
	}
}

func bestPlace(labels []label, i int, frame vg.Rectangle) (best label) {
	least := math.Inf(1)
	for step := range maxSteps {
		for _, side := range sides {
			l := labels[i].at(side, step)
			// A tie, give or take rounding, goes to the earlier side.
			if cost := float64(step) + l.penalty(labels, i, frame); cost < least-0.01 {
				best, least = l, cost
			}
		}
	}
	return best
}

// at returns the label with its box on one side of its dot, so many steps out.
func (l label) at(side vg.Point, step int) label {
	reach := (labelGap + labelStep*vg.Length(step)) / distance(side, vg.Point{})
	half := l.size.Scale(0.5)
	l.box = around(l.dot.Add(vg.Point{X: side.X * (half.X + reach), Y: side.Y * (half.Y + reach)}), half)
	l.far = step > 0
	return l
}

// penalty says, in steps, how bad a place l is for labels[i].
func (l label) penalty(labels []label, i int, frame vg.Rectangle) (penalty float64) {
	const (
		perArea   = 10 // hiding anything is worse than moving away
		ambiguity = 2  // the nearer it is to another dot, the more it seems to name that
	)
	hidden := overlap(l.box, l.box) - overlap(l.box, frame) + overlap(l.box, l.avoid)
	for j, other := range labels {
		if j == i {
			continue
		}
		hidden += overlap(l.box, other.box) + overlap(l.box, around(other.dot, vg.Point{X: dotRadius, Y: dotRadius}))
		if !l.far {
			penalty += ambiguity * max(1.5-float64(distance(nearest(l.box, other.dot), other.dot)/labelGap), 0)
		}
	}
	return penalty + perArea*float64(hidden)
}

func around(center, half vg.Point) vg.Rectangle {
	return vg.Rectangle{Min: center.Sub(half), Max: center.Add(half)}
}

// overlap returns the area that two rectangles share.
func overlap(a, b vg.Rectangle) vg.Length {
	return max(min(a.Max.X, b.Max.X)-max(a.Min.X, b.Min.X), 0) * max(min(a.Max.Y, b.Max.Y)-max(a.Min.Y, b.Min.Y), 0)
}

// nearest returns the point of r that is nearest to p.
func nearest(r vg.Rectangle, p vg.Point) vg.Point {
	return vg.Point{X: min(max(p.X, r.Min.X), r.Max.X), Y: min(max(p.Y, r.Min.Y), r.Max.Y)}
}

func distance(a, b vg.Point) vg.Length {
	return vg.Length(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)))
}
