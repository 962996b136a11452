package compare

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ccompress/ccompress/internal/compare/digits"
)

// bars draw the conclusions on a linear scale, which shows a gap of a few
// percent that the panels' logarithmic one all but hides.
type bars struct {
	title       string
	decimals    int
	rows        []row // one for each conclusion
	conclusions []Conclusion
}

const (
	barPitch     = 30 // points
	barThickness = 13
	barNameWidth = 84
)

var savedColor = color.RGBA{R: 0xf2, G: 0xd0, B: 0xc2, A: 0xff}

func (r *Report) bars() bars {
	if len(r.Conclusions) == 0 {
		return bars{}
	}
	t, rows := r.contenders()
	size := t.columns[0]
	return bars{t.title + ", in " + size.heading + ". Pale: saved over the row above.", size.decimals, rows[1:], r.Conclusions}
}

func (b bars) height() vg.Length {
	if len(b.rows) == 0 {
		return 0
	}
	return vg.Length(len(b.rows)+1) * barPitch
}

func (b bars) draw(c draw.Canvas) {
	if len(b.rows) == 0 {
		return
	}
	c.FillText(textStyle(12), vg.Point{X: c.Min.X, Y: c.Max.Y - barPitch/2}, b.title)
	var largest float64
	for _, row := range b.rows {
		largest = max(largest, row.size())
	}
	left := c.Min.X + barNameWidth
	for i, row := range b.rows {
		y := c.Max.Y - barPitch*vg.Length(i+1) - barThickness/2
		fill := func(size float64, shade color.Color) {
			right := left + (c.Max.X-left)*vg.Length(size/largest)
			c.SetColor(shade)
			c.Fill(vg.Rectangle{Min: vg.Point{X: left, Y: y - barThickness/2}, Max: vg.Point{X: right, Y: y + barThickness/2}}.Path())
		}
		if i > 0 {
			fill(b.rows[i-1].size(), savedColor)
		}
		fill(row.size(), colorOf(row.name))
		c.FillText(textStyle(10), vg.Point{X: c.Min.X, Y: y + 1}, row.name)
		c.FillText(textStyle(9), vg.Point{X: left, Y: y - barThickness + 1}, digits.Group(row.size(), b.decimals)+": "+b.conclusions[i].verdict())
	}
}
