package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
)

// The classes to preinitialize and to prefetch. In a list, a word that ends in a slash is the package
// of those that follow. A JDK need not have every class.
const (
	// These read properties, but loading a main class from the class path
	// initializes them before the program can set any.
	launcherClasses = `
		sun/launcher/ LauncherHelper  java/util/ Locale  java/security/ SecureClassLoader$DebugHolder
		jdk/internal/ref/ CleanerFactory`

	// Every run needs these, in about this order. If one is missing here, only speed is lost.
	startupClasses = `
		java/lang/ String Throwable Class  java/lang/invoke/ MethodHandle ResolvedMethodName MemberName MethodHandleNatives LambdaForm

		jdk/internal/loader/ URLClassPath  java/util/ ImmutableCollections ArrayList HashMap Arrays  java/io/ File UnixFileSystem File$PathStatus
		java/lang/ StringLatin1 System StringBuilder Math StringUTF16 Enum  sun/net/www/ ParseUtil  java/net/ URL
		java/util/ Hashtable Hashtable$Entry ArrayDeque Objects  sun/net/www/protocol/file/ Handler  sun/net/util/ IPAddressUtil
		jdk/internal/util/ Preconditions ArraysSupport  sun/net/www/protocol/jar/ Handler
		jdk/internal/loader/ ClassLoaders ClassLoaders$AppClassLoader  java/lang/ Thread Thread$FieldHolder
		java/lang/ref/ Reference$ReferenceHandler Finalizer$FinalizerThread  jdk/internal/misc/ Signal InnocuousThread

		sun/launcher/ LauncherHelper  jdk/internal/misc/ VM Unsafe  java/util/concurrent/ ConcurrentHashMap ConcurrentHashMap$Node
		jdk/internal/loader/ ClassLoaders$PlatformClassLoader ClassLoaders$BootClassLoader
		java/lang/ System$1 System$2 StringConcatHelper Byte CharacterDataLatin1 Character Integer  java/util/ Locale HashMap$Node
		java/security/ AccessController PrivilegedExceptionAction  jdk/internal/reflect/ Reflection  sun/net/util/ URLUtil
		sun/security/util/ LazyCodeSourcePermissionCollection
		jdk/internal/loader/ URLClassPath$3 URLClassPath$FileLoader URLClassPath$FileLoader$1
		java/io/ FileInputStream FileInputStream$1 FileDescriptor FileDescriptor$1 FileCleanable  sun/nio/ ByteBuffered
		jdk/internal/access/ SharedSecrets  jdk/internal/ref/ CleanerFactory CleanerImpl  java/lang/ref/ Cleaner Cleaner$1
		java/util/concurrent/ ConcurrentHashMap$ReservationNode ConcurrentHashMap$CounterCell  jdk/internal/loader/ BuiltinClassLoader$LoadedModule
		java/security/ CodeSource SecureClassLoader$CodeSourceKey SecureClassLoader$1 Permissions
		AllPermission UnresolvedPermission BasicPermissionCollection ProtectionDomain ProtectionDomain$Key Principal
		SecureClassLoader$DebugHolder AccessControlContext
		java/lang/ RuntimePermission NamedPackage Void Module Class$ReflectionData Class$Atomic PublicMethods$MethodList PublicMethods$Key
		java/lang/ref/ SoftReference ReferenceQueue  java/lang/reflect/ Method ReflectAccess Modifier
		java/util/ ImmutableCollections$MapN  jdk/internal/reflect/ ReflectionFactory  jdk/internal/misc/ MethodFinder

		java/io/ PrintStream BufferedWriter OutputStreamWriter BufferedOutputStream FileOutputStream
		sun/nio/cs/ StreamEncoder UTF_8 UTF_8$Encoder  java/nio/ HeapCharBuffer HeapByteBuffer  java/nio/charset/ CoderResult
		java/lang/ StringCoding ThreadGroup Shutdown  jdk/internal/misc/ Blocker`

	// Many short programs need these. Only those with work to do are worth it: a class
	// that is merely loaded costs as much to materialize as to load.
	commonClasses = `
		java/lang/ Short CharacterData00  java/util/ Random Scanner ResourceBundle$Control
		java/util/stream/ FindOps$FindSink$OfInt FindOps$FindSink$OfRef  java/math/ BigInteger RoundingMode
		java/time/ LocalDateTime Instant Duration ZoneOffset DayOfWeek Month  java/time/temporal/ ChronoField IsoFields  java/time/chrono/ IsoChronology
		java/time/format/ DateTimeFormatterBuilder DecimalStyle ResolverStyle SignStyle TextStyle
		java/util/concurrent/ FutureTask ThreadPoolExecutor ForkJoinTask ConcurrentLinkedQueue
		java/util/concurrent/atomic/ AtomicBoolean AtomicReference  java/util/concurrent/locks/ AbstractQueuedSynchronizer LockSupport
		java/nio/file/ StandardOpenOption  java/util/zip/ CRC32`

	// A run that needs the first class of one of these lists soon needs the others.
	jarClasses = `
		java/util/zip/ ZipFile  java/util/jar/ JarFile  java/util/ Properties  java/util/zip/ ZipCoder ZipFile$CleanableResource
		jdk/internal/ref/ CleanerImpl$PhantomCleanableRef  java/util/ WeakHashMap WeakHashMap$Entry Collections Collections$SetFromMap WeakHashMap$KeySet
		java/lang/ Float Boolean  java/util/zip/ ZipFile$Source  jdk/internal/util/ StaticProperty
		sun/nio/fs/ DefaultFileSystemProvider LinuxFileSystemProvider LinuxFileSystem UnixPath Util UnixNativeDispatcher
		java/util/zip/ ZipFile$Source$Key  java/nio/file/ LinkOption Files  java/util/ HashSet
		java/nio/file/attribute/ DosFileAttributes DosFileAttributeView UserDefinedFileAttributeView
		sun/nio/fs/ UnixFileAttributeViews UnixFileAttributeViews$Basic UnixFileAttributes NativeBuffers NativeBuffers$1
		java/lang/ ThreadLocal$ThreadLocalMap ThreadLocal$ThreadLocalMap$Entry  jdk/internal/misc/ TerminatingThreadLocal$1
		java/util/ IdentityHashMap IdentityHashMap$KeySet
		sun/nio/fs/ NativeBuffer NativeBuffer$Deallocator UnixFileAttributes$UnixAsBasicFileAttributes UnixFileKey
		java/io/ RandomAccessFile  java/util/zip/ ZipCoder$UTF8ZipCoder ZipFile$Source$End ZipUtils  java/nio/file/attribute/ FileTime
		java/util/concurrent/ TimeUnit  jdk/internal/perf/ PerfCounter PerfCounter$CoreCounters  java/nio/ DirectLongBufferU
		jdk/internal/misc/ ScopedMemoryAccess  java/lang/ Runtime$Version  java/util/ ImmutableCollections$List12
		java/util/zip/ ZipFile$1 ZipFile$EntryPos  java/util/jar/ JavaUtilJarAccessImpl JarFile$JarFileEntry
		java/util/zip/ ZipFile$ZipFileInputStream ZipFile$ZipFileInflaterInputStream Inflater Inflater$InflaterZStreamRef ZipFile$InflaterCleanupAction
		sun/security/util/ SignatureFileVerifier  java/io/ ByteArrayOutputStream ByteArrayInputStream
		java/util/jar/ Manifest Attributes Manifest$FastInputStream Attributes$Name  java/util/ LinkedHashMap`
	formatClasses = `
		java/util/ Formatter Locale$Category Formatter$Conversion Formatter$FormatSpecifierParser
		java/util/regex/ Pattern Matcher IntHashSet Pattern$Start Pattern$BmpCharProperty Pattern$Branch Pattern$GroupHead
		Pattern$BmpCharPropertyGreedy Pattern$BitClass Pattern$GroupTail Pattern$BranchConn Pattern$LastNode CharPredicates ASCII
		java/util/ Formatter$FormatSpecifier Formatter$Flags Formatter$FixedString Formattable  java/lang/ Double Long
		jdk/internal/math/ FormattedFloatingDecimal FormattedFloatingDecimal$Form FloatingDecimal FloatingDecimal$BinaryToASCIIBuffer
		FDBigInteger FormattedFPDecimal DoubleToDecimal MathUtils
		java/text/ DecimalFormatSymbols  sun/util/cldr/ CLDRLocaleProviderAdapter
		sun/util/locale/provider/ DecimalFormatSymbolsProviderImpl CalendarDataUtility LocaleResources LocaleResources$ResourceReference
		java/text/ DecimalFormat`
	streamClasses = `
		java/util/stream/ StreamSupport ReferencePipeline$Head StreamOpFlag StreamShape ReferencePipeline$StatelessOp ReferencePipeline$StatefulOp
		Collectors Collectors$CollectorImpl Collector$Characteristics ReduceOps ReduceOps$ReduceOp ReduceOps$AccumulatingSink ReduceOps$Box
		Sink$ChainedReference IntPipeline$Head IntPipeline$StatelessOp Sink$ChainedInt ForEachOps ForEachOps$ForEachOp$OfRef`

	// These keep readers of the JDK's image, which each run maps at another address.
	imageReaders = `jdk/internal/jimage/ ImageReader$SharedImageReader`

	// The library's switches for debugging itself, and for how reflection makes its calls,
	// by prefix. So many classes depend on them that their values at preinitialization are final.
	debugPropertyPrefixes = `java.lang.invoke. sun.reflect. jdk.reflect. jdk.disableSerialConstructorChecks jdk.traceVirtualThreadLocals`
)

func isDebugProperty(property string) bool {
	return slices.ContainsFunc(strings.Fields(debugPropertyPrefixes), func(prefix string) bool { return strings.HasPrefix(property, prefix) })
}

func (m *builder) initializeClassLists(locale heap.Handle) error {
	groups := []string{jarClasses, formatClasses, streamClasses}
	if err := m.initialize(startupClasses + commonClasses + strings.Join(groups, " ")); err != nil {
		return err
	}
	m.Registry.SetPrefetchList(nil, m.findLoadedClasses(startupClasses))
	for _, group := range groups {
		classes := m.findLoadedClasses(group)
		m.Registry.SetPrefetchList(classes[0], classes[1:])
	}
	// What these leave in caches is reached only through LocaleProviderAdapter, which
	// depends on the property java.locale.providers.
	for _, class := range expandClassList("java/text/ DecimalFormatSymbols NumberFormat") {
		if _, err := m.CallStatic(class, "getInstance", "(Ljava/util/Locale;)L"+class+";", locale); err != nil {
			return err
		}
	}
	return nil
}

func expandClassList(list string) (names []string) {
	var pkg string
	for word := range strings.FieldsSeq(list) {
		if strings.HasSuffix(word, "/") {
			pkg = word
		} else {
			names = append(names, pkg+word)
		}
	}
	return names
}

func (m *builder) findLoadedClasses(list string) (classes []*model.Class) {
	for _, name := range expandClassList(list) {
		if c := m.VM.Boot.Find(name); c != nil {
			classes = append(classes, c)
		}
	}
	return classes
}

func (m *builder) initialize(list string) error {
	for _, name := range expandClassList(list) {
		c, err := m.Resolver.FindBoot(name)
		if c != nil {
			err = m.Initialize(c)
		}
		if err != nil {
			return fmt.Errorf("initializing %s: %w", name, m.Describe(err))
		}
	}
	return nil
}
