package cli

import (
	"bytes"
	"encoding/gob"
	"reflect"
)

// savedVariables are those that a resumed job gets back besides its table: what a plot is drawn from,
// and what the summary says. Their names, and those of their fields, are part of the journal's format.
type savedVariables map[string]variable

type variable struct {
	// change gives what is new since its last call, or nil.
	change  func() any
	restore func(*gob.Decoder) error
}

// SaveList has every checkpoint save a slice that is only ever appended to. Call it before Stream.
func SaveList[T any](j *Job, name string, list *[]T) {
	saved := 0
	j.saved[name] = variable{
		change: func() any {
			added := (*list)[saved:]
			if saved = len(*list); len(added) == 0 {
				return nil
			}
			return added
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

// SaveValue is SaveList for a variable that is replaced as a whole.
func SaveValue[T any](j *Job, name string, value *T) {
	var saved T
	j.saved[name] = variable{
		change: func() any {
			if reflect.DeepEqual(*value, saved) {
				return nil
			}
			saved = *value
			return saved
		},
		restore: func(from *gob.Decoder) error {
			var latest T
			err := from.Decode(&latest)
			*value, saved = latest, latest
			return err
		},
	}
}

func (all savedVariables) changes() (map[string][]byte, error) {
	encoded := map[string][]byte{}
	for name, v := range all {
		if change := v.change(); change != nil {
			var data bytes.Buffer
			if err := gob.NewEncoder(&data).Encode(change); err != nil {
				return nil, err
			}
			encoded[name] = data.Bytes()
		}
	}
	return encoded, nil
}

func (all savedVariables) restore(changes map[string][]byte) error {
	for name, v := range all {
		if data, changed := changes[name]; changed {
			if err := v.restore(gob.NewDecoder(bytes.NewReader(data))); err != nil {
				return err
			}
		}
	}
	return nil
}
