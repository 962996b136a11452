package main

import (
	"bytes"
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

func FuzzBlobRequest(f *testing.F) {
	f.Add(`{"call":"encode_game","text":"1. e4 {[%clk 0:01:00]} e5 *","clocks":true}`)
	f.Add(`{"call":"encode_game","codec":"fast","game":{"moves":["e4"],"clocks":[9223372036854775807]}}`)
	f.Add(`{"call":"decode_game","blob":"gA=="}`)
	f.Add(`{"call":"encode_position","text":"4k3/8/8/8/8/8/8/4K3 w - -","counters":true}`)
	f.Add(`{"call":"decode_position","blob":"AAE=","format":"varlen"}`)
	f.Fuzz(func(t *testing.T, line string) {
		var request blobRequest
		if json.Unmarshal([]byte(line), &request) != nil || request.Model != "" { // which would open any file
			return
		}
		var replies bytes.Buffer
		servePythonBlobs(strings.NewReader(line), &replies)
		var reply blobReply
		if err := json.Unmarshal(replies.Bytes(), &reply); err != nil {
			t.Fatalf("%q is not one reply: %v", &replies, err)
		}
		if answered := reply.Blob != nil || reply.Text != "" || reply.Game != nil; answered == (reply.Error != nil) {
			t.Errorf("%q must have either an answer or an error", &replies)
		}
	})
}
