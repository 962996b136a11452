package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/fakeengine"
)

func TestMain(m *testing.M) {
	fakeengine.Intercept()
	testscript.Main(m, map[string]func(){"ccompress": main, "onterminal": onTerminal})
}

// TestScripts runs testdata/script. Each script has $SAMPLE, the path of the
// sample games, $TESTDATA, its directory, $PACKAGE, this directory, and these
// commands:
//
//	exits CODE PROGRAM ARG...  run a program, which must exit with that code
//	stockfish                  set $STOCKFISH to its path, or skip the script
//	fakeengine NAME BEHAVIOUR  set $NAME to the path of a fake engine
//	flip FILE OFFSET           change a byte; a negative offset is from the end
//	cut FILE SIZE              shorten a file; a negative size is from the end
//	join OUTPUT FILE...        concatenate files
//	bundle OUTPUT FILE...      make a .zip or a .tar file
//	smaller FILE1 FILE2        the first file must be the smaller
//	mode FILE OCTAL            the file must have these permissions
//	modtime FILE [=] UNIX      set the time of modification, or check it
//	checkreport FILE           stdout must be a report that adds up to FILE's size
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs(filepath.Join("..", "..", "testdata"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			env.Setenv("SAMPLE", filepath.Join(testdata, "sample.pgn"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("XDG_DATA_HOME", filepath.Join(env.WorkDir, "data"))
			env.Values[skipKey{}] = env.T()
			dir, err := os.Getwd()
			env.Setenv("PACKAGE", dir)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":       scriptCommand(exits),
			"stockfish":   scriptCommand(needStockfish),
			"fakeengine":  scriptCommand(installFakeEngine),
			"flip":        scriptCommand(flipByte),
			"cut":         scriptCommand(cutFile),
			"join":        scriptCommand(joinFiles),
			"bundle":      scriptCommand(bundleFiles),
			"smaller":     scriptCommand(checkSmaller),
			"mode":        scriptCommand(checkMode),
			"modtime":     scriptCommand(modTime),
			"checkreport": scriptCommand(checkReport),
		},
	})
}

func scriptCommand(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

func exits(ts *testscript.TestScript, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if code != number(ts, args[0]) {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// skipKey finds the script's test, for skipping it.
type skipKey struct{}

func needStockfish(ts *testscript.TestScript, _ []string) {
	path, err := engine.Find("")
	if err != nil {
		ts.Value(skipKey{}).(testscript.T).Skip(err)
	}
	ts.Setenv("STOCKFISH", path)
}

func installFakeEngine(ts *testscript.TestScript, args []string) {
	path, err := fakeengine.Install(ts.Getenv("WORK"), fakeengine.Behaviour(args[1]))
	ts.Check(err)
	ts.Setenv(args[0], path)
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}

// contentAndOffset reads the arguments FILE OFFSET.
func contentAndOffset(ts *testscript.TestScript, args []string) ([]byte, int) {
	content, offset := []byte(ts.ReadFile(args[0])), number(ts, args[1])
	if offset < 0 {
		offset += len(content)
	}
	return content, offset
}

func flipByte(ts *testscript.TestScript, args []string) {
	content, offset := contentAndOffset(ts, args)
	content[offset] ^= 0x55
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), content, 0o666))
}

func cutFile(ts *testscript.TestScript, args []string) {
	_, size := contentAndOffset(ts, args)
	ts.Check(os.Truncate(ts.MkAbs(args[0]), int64(size)))
}

func joinFiles(ts *testscript.TestScript, args []string) {
	var joined []byte
	for _, name := range args[1:] {
		joined = append(joined, ts.ReadFile(name)...)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), joined, 0o666))
}

func bundleFiles(ts *testscript.TestScript, args []string) {
	var zipped, tarred bytes.Buffer
	z, t := zip.NewWriter(&zipped), tar.NewWriter(&tarred)
	for _, name := range args[1:] {
		content := ts.ReadFile(name)
		entry, err := z.Create(name)
		ts.Check(errors.Join(err, t.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})))
		_, err = io.WriteString(io.MultiWriter(entry, t), content)
		ts.Check(err)
	}
	ts.Check(errors.Join(z.Close(), t.Close()))
	bundles := map[string][]byte{".zip": zipped.Bytes(), ".tar": tarred.Bytes()}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), bundles[filepath.Ext(args[0])], 0o666))
}

func checkSmaller(ts *testscript.TestScript, args []string) {
	if a, b := len(ts.ReadFile(args[0])), len(ts.ReadFile(args[1])); a >= b {
		ts.Fatalf("%s has %d bytes, %s has %d", args[0], a, args[1], b)
	}
}

func checkMode(ts *testscript.TestScript, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	if got := fmt.Sprintf("%o", uint32(info.Mode())); got != args[1] {
		ts.Fatalf("%s has mode %s, want %s", args[0], got, args[1])
	}
}

func modTime(ts *testscript.TestScript, args []string) {
	name, want := ts.MkAbs(args[0]), time.Unix(int64(number(ts, args[len(args)-1])), 0)
	if args[1] != "=" {
		ts.Check(os.Chtimes(name, want, want))
	}
	info, err := os.Stat(name)
	ts.Check(err)
	if !info.ModTime().Equal(want) {
		ts.Fatalf("%s has time %v, want %v", args[0], info.ModTime(), want)
	}
}

func checkReport(ts *testscript.TestScript, args []string) {
	var r report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &r))
	var sum int64
	for _, size := range r.Streams {
		sum += size
	}
	size := int64(len(ts.ReadFile(args[0])))
	if r.OutputBytes != size || sum != size || r.BitsPerPly*float64(r.Plies) > float64(8*size) {
		ts.Fatalf("the archive has %d bytes and the streams %d, in %+v", size, sum, r)
	}
}

// onTerminal runs a shell command on a new terminal, copies what appears there
// to stdout, and exits with the command's code.
func onTerminal() {
	cmd := exec.Command("sh", "-c", os.Args[1])
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(125)
	}
	io.Copy(os.Stdout, terminal) // ends with an error when the command does
	cmd.Wait()
	os.Exit(cmd.ProcessState.ExitCode())
}
