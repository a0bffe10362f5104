package programs

// storePrograms reach object stores and storage clusters that no cloud's own tool covers.
var storePrograms = []program{
	{names: "mc mcli", run: otherUse, flags: "-r|--recursive --older-than|--newer-than|--exclude|-C|--config-dir=", dryRun: "--dry-run --fake -h", verbs: []verb{
		{words: "rm", unless: "--dry-run --fake", run: bucketRemove},
		{words: "rb", kind: lostData, harm: "deletes the bucket %s"},
		{words: "mirror", when: "--remove", kind: lostData, harm: prunesTarget},
		{words: "alias list|ls|export", prints: "the keys of mc's aliases"},
	}},
	{names: "s5cmd", run: otherUse, flags: "--endpoint-url|--profile|--numworkers|--exclude|--include=", dryRun: "--dry-run -h", verbs: []verb{
		{words: "rm", unless: "--dry-run", run: bucketRemove},
		{words: "rb", kind: lostData, harm: "deletes the bucket %s"},
		{words: "cp|mv|sync", unless: "--dry-run", run: func(c *call) { c.bucketCopy(c.has("--delete")) }},
	}},
	{names: "azcopy", run: otherUse, dryRun: "--dry-run -h", verbs: []verb{
		{words: "remove|rm", when: "--recursive", kind: lostData, harm: "deletes everything under %s"},
		{words: "sync", when: "--delete-destination", kind: lostData, harm: prunesTarget},
	}},
	{names: "b2", run: otherUse, flags: "-r|--recursive", dryRun: "--dry-run -h", verbs: []verb{
		{words: "bucket delete", kind: lostData, harm: "deletes the bucket %s"},
		{words: "rm", unless: "--dry-run", run: bucketRemove},
		{words: "sync", when: "--delete", kind: lostData, harm: prunesTarget},
	}},
	{names: "hdfs hadoop", run: otherUse, flags: "-r|-R", traits: oneDash, verbs: []verb{
		{words: "dfs|fs", when: "-skipTrash", run: bucketRemove},
		{words: "namenode", when: "-format", kind: lostData, harm: "formats the cluster's file system"},
	}},
	{names: "ceph rbd rados", run: otherUse, flags: "-p|--pool|-c|--conf|--cluster=", verbs: []verb{
		{words: "... pool|volume|subvolume delete|rm", kind: lostData, harm: forGood},
		{words: "osd purge|destroy", kind: lostData, harm: forGood},
		{words: "remove|rm|purge", kind: lostData, harm: forGood},
	}},
}

const prunesTarget = "runs %v, which deletes whatever the source lacks"
