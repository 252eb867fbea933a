// Package awt lets programs without a window use the part of java.desktop that is
// written in Java: colours, geometry and images in memory. Drawing is written in C, so
// its classes are not here.
package awt

import "gvm/internal/runtime/rt"

// Register binds the package's natives.
func Register(n rt.Natives) {
	n.Of("java/awt/Toolkit", "java/awt/Color", "java/awt/Dimension", "java/awt/Insets", "java/awt/Rectangle", "java/awt/Font",
		"java/awt/image/BufferedImage", "java/awt/image/ColorModel", "java/awt/image/IndexColorModel", "java/awt/image/Raster",
		"java/awt/image/SampleModel", "java/awt/image/SinglePixelPackedSampleModel",
		"sun/awt/image/ByteComponentRaster", "sun/awt/image/BytePackedRaster", "sun/awt/image/IntegerComponentRaster",
		"sun/awt/image/ShortComponentRaster", "sun/java2d/Disposer")("initIDs", rt.NoOp)
}
