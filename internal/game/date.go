package game

import (
	"strconv"
	"strings"
	"time"
)

// A Date is the value of a tag such as Date. A part that is not known is 0.
type Date struct{ Year, Month, Day int }

// ParseDate reads a year, month and day with dots, dashes or slashes between
// them. The last two may be "??" or left out.
func ParseDate(text string) (d Date, ok bool) {
	parts := [...]*int{&d.Year, &d.Month, &d.Day}
	for i, more := 0, true; more; i++ {
		part := text
		end := strings.IndexAny(text, ".-/")
		if more = end >= 0; more {
			part, text = text[:end], text[end+1:]
		}
		if i == len(parts) || i == 0 && len(part) != 4 || i > 0 && len(part) > 2 {
			return Date{}, false
		}
		if part == "??" || part == "?" {
			continue
		}
		n, err := strconv.ParseUint(part, 10, 16)
		if err != nil {
			return Date{}, false
		}
		*parts[i] = int(n)
	}
	if d.Month == 0 {
		d.Day = 0
	}
	return d, d.Month <= 12 && (d.Day == 0 || d.Time().Day() == d.Day)
}

// Time returns the start, in UTC, of a date that has its day.
func (d Date) Time() time.Time {
	return time.Date(d.Year, time.Month(d.Month), d.Day, 0, 0, 0, 0, time.UTC)
}

// Days returns the first and last day that the date may stand for, as numbers
// that sort as the days do.
func (d Date) Days() (first, last int) {
	number := func(month, day int) int { return (d.Year*100+month)*100 + day }
	switch {
	case d.Month == 0:
		return number(1, 1), number(12, 31)
	case d.Day == 0:
		return number(d.Month, 1), number(d.Month, Date{d.Year, d.Month + 1, 0}.Time().Day())
	}
	return number(d.Month, d.Day), number(d.Month, d.Day)
}
