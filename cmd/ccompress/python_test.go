package main

import (
	"encoding/json"
	"strings"
	"testing"
)

// The tests in python/ cover the rest, through the package.
func TestPythonBlobsAnswerEveryRequest(t *testing.T) {
	var requests, replies strings.Builder
	cases := []struct{ request, kind string }{
		{`{"call":"encode_game","text":"1. e4 e5 2. Ke3"}`, "bad argument"},
		{`{"call":"encode_game","game":{"moves":7}}`, "bad argument"},
		{`{"call":"encode_game","text":"1. e4","model":"missing"}`, "system"},
		{`{"call":"decode_game","blob":""}`, "bad blob"},
		{`{"call":"encode_game","game":{"moves":["e4"],"clocks":[-1]}}`, ""},
	}
	for _, c := range cases {
		requests.WriteString(c.request + "\n")
	}
	servePythonBlobs(strings.NewReader(requests.String()), &replies)
	decoder := json.NewDecoder(strings.NewReader(replies.String()))
	for _, c := range cases {
		reply := blobReply{Error: new(pythonMessage)}
		if err := decoder.Decode(&reply); err != nil || reply.Error.Kind != c.kind || (reply.Blob != nil) != (c.kind == "") {
			t.Errorf("%s: got %x, %+v, %v; want the kind %q", c.request, reply.Blob, reply.Error, err, c.kind)
		}
	}
}
