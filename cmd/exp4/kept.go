package main

import (
	"bytes"
	"encoding/gob"
	"reflect"
)

// kept are the variables, besides the table, that a resumed job gets back: what a picture
// is drawn from, and what the summary says. Their names are part of the journal's format.
type kept map[string]variable

type variable struct {
	// snapshot is called between batches. What it returns may be called later, in order,
	// and gives the change since the last such call, or nil.
	snapshot func() (change func() any)
	restore  func(*gob.Decoder) error
}

// keepList keeps a slice that is only ever appended to.
func keepList[T any](o *outputs, name string, list *[]T) {
	saved := 0
	o.kept[name] = variable{
		snapshot: func() func() any {
			now := *list
			return func() any {
				added := now[saved:]
				if saved = len(now); len(added) == 0 {
					return nil
				}
				return added
			}
		},
		restore: func(from *gob.Decoder) error {
			var added []T
			err := from.Decode(&added)
			*list = append(*list, added...)
			saved = len(*list)
			return err
		},
	}
}

// keepValue keeps a variable that is replaced as a whole.
func keepValue[T any](o *outputs, name string, value *T) {
	var saved T
	o.kept[name] = variable{
		snapshot: func() func() any {
			now := *value
			return func() any {
				if reflect.DeepEqual(now, saved) {
					return nil
				}
				saved = now
				return now
			}
		},
		restore: func(from *gob.Decoder) error {
			var latest T
			err := from.Decode(&latest)
			*value, saved = latest, latest
			return err
		},
	}
}

func (k kept) snapshot() func() (map[string][]byte, error) {
	changes := map[string]func() any{}
	for name, v := range k {
		changes[name] = v.snapshot()
	}
	return func() (map[string][]byte, error) {
		encoded := map[string][]byte{}
		for name, change := range changes {
			if value := change(); value != nil {
				var data bytes.Buffer
				if err := gob.NewEncoder(&data).Encode(value); err != nil {
					return nil, err
				}
				encoded[name] = data.Bytes()
			}
		}
		return encoded, nil
	}
}

func (k kept) restore(changes map[string][]byte) error {
	for name, v := range k {
		if data, changed := changes[name]; changed {
			if err := v.restore(gob.NewDecoder(bytes.NewReader(data))); err != nil {
				return err
			}
		}
	}
	return nil
}
