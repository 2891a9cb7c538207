package runtime

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"syscall/js"
)

// A web page has no files, so each slot is an item of its local storage, named by its path.

// inStorage turns an exception into an error: a browser may forbid the storage, or find it full.
func inStorage(use func(storage js.Value) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the browser's storage refused: %v", cause)
		}
	}()
	// Unlike Get, a call reports an exception as a panic.
	return use(js.Global().Get("Reflect").Call("get", js.Global(), "localStorage"))
}

func listSlotFiles(folder string) (names []string, _ error) {
	_ = inStorage(func(storage js.Value) error { // Without storage there are no slots.
		for i := range storage.Length() {
			if name, inside := strings.CutPrefix(storage.Call("key", i).String(), path.Clean(folder)+"/"); inside {
				names = append(names, name)
			}
		}
		return nil
	})
	return names, nil
}

func openSlotFile(name string) (file io.ReadCloser, err error) {
	err = inStorage(func(storage js.Value) error {
		item := storage.Call("getItem", name)
		if item.IsNull() {
			return fs.ErrNotExist
		}
		file = io.NopCloser(base64.NewDecoder(base64.StdEncoding, strings.NewReader(item.String())))
		return nil
	})
	return file, err
}

func writeSlotFile(name string, write func(io.Writer) error) error {
	var saved bytes.Buffer
	if err := write(&saved); err != nil {
		return err
	}
	return inStorage(func(storage js.Value) error {
		storage.Call("setItem", name, base64.StdEncoding.EncodeToString(saved.Bytes()))
		return nil
	})
}
