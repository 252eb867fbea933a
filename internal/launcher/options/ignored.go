package options

import "strings"

// ignoredFlagList lists the HotSpot flags that are common in scripts and have no effect on gvm. A name that ends in =
// or : takes any value, and ± stands for + or -.
const ignoredFlagList = `
-server -client -Xrs -Xnoclassgc -Xcheck:jni -Xdiag -Xdebug -Xfuture --illegal-access=

-XX:±UnlockDiagnosticVMOptions -XX:±UnlockExperimentalVMOptions -XX:±DebugNonSafepoints
-XX:PrintAssemblyOptions= -XX:±PrintWarnings

-XX:±UseSerialGC -XX:±UseParallelGC -XX:±UseG1GC -XX:±UseZGC -XX:±ZGenerational -XX:±UseShenandoahGC
-XX:±UseEpsilonGC -XX:±UseStringDeduplication -XX:±UseAdaptiveSizePolicy -XX:±UseGCOverheadLimit
-XX:±ParallelRefProcEnabled -XX:±ExplicitGCInvokesConcurrent -XX:±UseTLAB
-XX:±PrintGCDetails -XX:ParallelGCThreads= -XX:ConcGCThreads= -XX:MaxGCPauseMillis= -XX:GCTimeRatio=
-XX:G1HeapRegionSize= -XX:G1ReservePercent= -XX:G1NewSizePercent= -XX:G1MaxNewSizePercent=
-XX:InitiatingHeapOccupancyPercent= -XX:NewRatio= -XX:NewSize= -XX:MaxNewSize= -XX:SurvivorRatio=
-XX:MaxTenuringThreshold= -XX:MinHeapFreeRatio= -XX:MaxHeapFreeRatio= -XX:SoftRefLRUPolicyMSPerMB=

-XX:±UseCompressedOops -XX:±UseCompressedClassPointers -XX:±UseCompactObjectHeaders -XX:±AlwaysPreTouch
-XX:±UseLargePages -XX:±UseTransparentHugePages -XX:±UseNUMA -XX:±UseContainerSupport
-XX:MaxRAM= -XX:MinRAMPercentage= -XX:InitialRAMPercentage= -XX:MetaspaceSize=
-XX:MaxMetaspaceSize= -XX:CompressedClassSpaceSize= -XX:StringTableSize=

-XX:CICompilerCount= -XX:CompileThreshold= -XX:InitialCodeCacheSize= -XX:±SegmentedCodeCache
-XX:±UseCodeCacheFlushing -XX:MaxInlineLevel= -XX:MaxInlineSize= -XX:FreqInlineSize=
-XX:±OptimizeStringConcat -XX:±UseBiasedLocking -XX:±PreserveFramePointer

-XX:SharedArchiveFile= -XX:±AutoCreateSharedArchive -XX:±UsePerfData -XX:±PerfDisableSharedMem
-XX:±HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=
-XX:NativeMemoryTracking= -XX:±DisableAttachMechanism -XX:±EnableDynamicAgentLoading
`

func ignoredFlags(yield func(name string) bool) { strings.FieldsSeq(ignoredFlagList)(yield) }

func isIgnored(arg string) bool {
	if sign, name := cutSign(arg); sign != "" {
		arg = strings.Replace(name, ":", ":±", 1)
	}
	for name := range ignoredFlags {
		takesValue := strings.HasSuffix(name, "=") || strings.HasSuffix(name, ":")
		if arg == name || takesValue && strings.HasPrefix(arg, name) {
			return true
		}
	}
	return false
}
