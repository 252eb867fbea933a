package loader

import (
	"cmp"
	"errors"
	"strings"

	"gvm/classfile"
	"gvm/internal/classes/model"
)

// parse gives c its file and its name: steps 1 and 2 of JVMS 5.3.5.
func (r *Resolver) parse(c *model.Class, d Definition) (err error) {
	c.File, err = classfile.Parse(d.Bytes)
	if err == nil && r.maxVersion == 0 {
		r.maxVersion = c.File.Major
	}
	onBootPath := d.allowDuplicate && !strings.HasPrefix(d.Source, "jrt:")
	if isTrusted := (c.Trusted || c.Generated) && !d.rewritten && !onBootPath; err != nil || !isTrusted {
		err = r.checkFormat(c.File, err, d)
	}
	if err != nil {
		return toJavaError(err, d.Name)
	}
	c.Name, c.Flags = c.File.Name, c.File.Flags
	switch {
	case d.Hidden && d.Name != "":
		c.Name = d.Name
	case d.Name != "" && d.Name != c.Name:
		return model.Errorf(model.NoClassDefFoundError, "%s (wrong name: %s)", d.Name, c.Name)
	}
	if strings.HasPrefix(c.Name, "java/") && !c.Loader.Privileged {
		return model.Errorf(model.SecurityException, "Prohibited package name: %s", classfile.ExternalName(c.Package()))
	}
	return nil
}

// checkFormat checks the version and format of a file, for which Parse has returned parseErr. A
// version error takes precedence, since a newer format is not expected to parse.
func (r *Resolver) checkFormat(file *classfile.Class, parseErr error, d Definition) error {
	if parseErr != nil {
		file = classfile.ParseHeader(d.Bytes)
		if file == nil || r.maxVersion == 0 {
			return parseErr
		}
		file.Name = d.Name
	}
	if err := cmp.Or(file.CheckVersion(r.maxVersion, r.Preview), parseErr); err != nil {
		return err
	}
	return file.Check()
}

// toJavaError returns the Java error for one of package classfile.
func toJavaError(err error, name string) error {
	format, ok := errors.AsType[*classfile.FormatError](err)
	if !ok {
		return model.Errorf(model.UnsupportedClassVersionError, "%v", err)
	}
	format.Class = cmp.Or(format.Class, name)
	if format.IsModule {
		return model.Errorf(model.NoClassDefFoundError, "%v", format)
	}
	return model.Errorf(model.ClassFormatError, "%v", format)
}
