package posix

import (
	"os"
	"strconv"
	"strings"
)

// Accounts is a file of users or of groups. It is read directly, since the C
// library's name services are unavailable without cgo.
type Accounts string

const (
	Users  Accounts = "/etc/passwd"
	Groups Accounts = "/etc/group"
)

// Account is a user or a group.
type Account struct {
	Name string
	ID   uint32
	Home string // of a user
}

// ByID finds an account.
func (a Accounts) ByID(id uint32) (Account, bool) {
	return a.find(func(account Account) bool { return account.ID == id })
}

// ByName finds an account.
func (a Accounts) ByName(name string) (Account, bool) {
	return a.find(func(account Account) bool { return account.Name == name })
}

func (a Accounts) find(matches func(Account) bool) (Account, bool) {
	text, _ := os.ReadFile(string(a)) // without the file there are no accounts
	for line := range strings.Lines(string(text)) {
		var fields [6]string
		copy(fields[:], strings.Split(line, ":"))
		id, err := strconv.ParseUint(fields[2], 10, 32)
		if account := (Account{fields[0], uint32(id), fields[5]}); err == nil && matches(account) {
			return account, true
		}
	}
	return Account{}, false
}
