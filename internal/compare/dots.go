package compare

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A dot is one row of a table in a chart.
type dot struct {
	name        string
	speed, size float64
	ours        bool
}

// dots is a plot.Plotter that puts each name where it hides the least.
type dots []dot

const dotRadius = 3.5

// DataRange leaves room around the outermost dots for their names.
func (list dots) DataRange() (left, right, bottom, top float64) {
	left, bottom = math.Inf(1), math.Inf(1)
	for _, d := range list {
		left, right = min(left, d.speed), max(right, d.speed)
		bottom, top = min(bottom, d.size), max(top, d.size)
	}
	wider, taller := max(math.Pow(right/left, 0.12), 1.6), max(math.Pow(top/bottom, 0.06), 1.35)
	return left / wider, right * wider, bottom / taller, top * taller
}

func (list dots) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	var taken []vg.Rectangle
	for _, d := range list {
		taken = append(taken, around(vg.Point{X: x(d.speed), Y: y(d.size)}, vg.Point{X: dotRadius, Y: dotRadius}))
	}
	style := p.X.Tick.Label
	style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
	for _, d := range list {
		if style.Color = otherColor; d.ours {
			style.Color = ourColor
		}
		centre := vg.Point{X: x(d.speed), Y: y(d.size)}
		c.DrawGlyph(draw.GlyphStyle{Color: style.Color, Radius: dotRadius, Shape: draw.CircleGlyph{}}, centre)

		half := vg.Point{X: style.Width(d.name)/2 + 1, Y: style.Font.Size / 2}
		place := freestPlace(centre, half, c.Rectangle, taken)
		c.FillText(style, place.Add(vg.Point{Y: 1}), d.name) // small letters sit low in their box
		taken = append(taken, around(place, half))
	}
}

// freestPlace returns the centre for a label beside a dot. half is half its size.
func freestPlace(dot, half vg.Point, frame vg.Rectangle, taken []vg.Rectangle) (best vg.Point) {
	const gap = dotRadius + 2
	least := vg.Length(math.Inf(1))
	for _, side := range []vg.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 1, Y: 0.7}, {X: 1, Y: -0.7}, {X: -1, Y: 0.7}, {X: -1, Y: -0.7}} {
		place := dot.Add(vg.Point{X: side.X * (half.X + gap), Y: side.Y * (half.Y + gap)})
		label := around(place, half)
		hidden := overlap(label, label) - overlap(label, frame)
		for _, other := range taken {
			hidden += overlap(label, other)
		}
		if hidden < least-0.1 { // a tie, give or take rounding, goes to the earlier side
			best, least = place, hidden
		}
	}
	return best
}

func around(centre, half vg.Point) vg.Rectangle {
	return vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
}

// overlap returns the area that two rectangles share.
func overlap(a, b vg.Rectangle) vg.Length {
	return max(min(a.Max.X, b.Max.X)-max(a.Min.X, b.Min.X), 0) * max(min(a.Max.Y, b.Max.Y)-max(a.Min.Y, b.Min.Y), 0)
}
