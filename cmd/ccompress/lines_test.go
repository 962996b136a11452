package main

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestConvertLines(t *testing.T) {
	for _, c := range []struct{ name, in, out, messages string }{
		{"LF", "a\n\n b \n", "A\n\nB\n", ""},
		{"CRLF", "a\r\n\r\nb\r\n", "A\n\nB\n", ""},
		{"CR", "a\r\rb", "A\n\nB\n", ""},
		{"byte-order marks", "\ufeffa\n\ufeffb\n", "A\nB\n", ""},
		{"UTF-16", "\xff\xfea\x00\r\x00\n\x00b\x00", "A\nB\n", ""},
		{"too long", "a\r" + strings.Repeat("x", maxLine+5) + "\r\nb", "A\n\nB\n", "ccompress: line 2: " + errLongLine.Error() + "\n"},
	} {
		var out, messages strings.Builder
		con := &console{stdin: iotest.HalfReader(strings.NewReader(c.in)), stdout: &out, stderr: &messages}
		err := convertLines(con, true, upperCase)
		if out.String() != c.out || messages.String() != c.messages || (err != nil) != (c.messages != "") {
			t.Errorf("%s: %q, %q, %v", c.name, &out, &messages, err)
		}
	}
}

func upperCase(line string) (string, error) { return strings.ToUpper(line), nil }

// A program may keep the command running, and wait for each answer.
func TestEachLineIsAnsweredAtOnce(t *testing.T) {
	stdin, questions := io.Pipe()
	answers, stdout := io.Pipe()
	defer questions.Close()
	go convertLines(&console{stdin: stdin, stdout: stdout}, false, upperCase)
	in := bufio.NewReader(answers)
	for _, line := range []string{"ab\n", "ab\r", "ab\r\n", "ab\nc"} {
		io.WriteString(questions, line)
		if got, err := in.ReadString('\n'); got != "AB\n" {
			t.Errorf("%q: %q, %v", line, got, err)
		}
	}
}

func FuzzLineReader(f *testing.F) {
	f.Add("a\r\n\r\rb \n\ufeffc")
	f.Fuzz(func(t *testing.T, text string) {
		r := lineReader{in: bufio.NewReader(strings.NewReader(text))}
		for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
			want := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
			if got, err := r.next(); len(line) <= maxLine && (got != want || err != nil) {
				t.Fatalf("got %q, %v; want %q", got, err, want)
			}
		}
		if got, err := r.next(); err != io.EOF {
			t.Errorf("got %q, %v after the last line", got, err)
		}
	})
}
