#define PUSH(Name) DOREPLIFETIME_WITH_PARAMS_FAST(ThisClass, Name, FDoRepLifetimeParams{COND_None, REPNOTIFY_OnChanged, true})
#define MARK(Name) MARK_PROPERTY_DIRTY_FROM_NAME(ThisClass, Name, this)

UCLASS()
class UBellComponent : public UActorComponent
{
	GENERATED_BODY()
	UPROPERTY(Replicated) int32 Strokes;
	FSimpleMulticastDelegate OnRung;
	FSimpleMulticastDelegate OnMuffled;
	void Ring() { Strokes++; OnRung.Broadcast(); } // expect: write-before-wake
	void Muffle() { Strokes = 0; OnMuffled.Broadcast(); } // expect: never-woken
};

UCLASS()
class ABelfry : public AActor
{
	GENERATED_BODY()
	ABelfry() { NetDormancy = DORM_DormantAll; Bell = CreateDefaultSubobject<UBellComponent>("Bell"); }
	UPROPERTY() UBellComponent* Bell;
	void BeginPlay() override
	{
		Bell->OnRung.AddUObject(this, &ABelfry::Wake);
		Bell->OnMuffled.AddUObject(this, &ABelfry::Log);
	}
	void Wake() { FlushNetDormancy(); }
	void Log() {}
};

UCLASS()
class ALedger : public AActor
{
	GENERATED_BODY()
	UPROPERTY(Replicated) int32 Paid;
	UPROPERTY(Replicated) int32 Owed;
	FOnChanged OnPaid;
	FOnChanged OnOwed;
	FOnChanged OnAudit;
	bool bQueued;
	bool bPending;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override { PUSH(Paid); PUSH(Owed); }
	void BeginPlay() override
	{
		OnPaid.AddDynamic(this, &ALedger::SendPaid);
		OnOwed.AddWeakLambda(this, [this] { MARK(Owed); });
		Auditor->OnAudit.AddDynamic(this, &ALedger::SendPaid);
	}
	UFUNCTION() void SendPaid() { MARK(Paid); }

	void Pay() { Paid++; OnPaid.Broadcast(); }
	void Bill() { Owed++; OnOwed.Broadcast(); }
	void WrongListener() { Owed--; OnPaid.Broadcast(); } // expect: not-marked
	void AnothersDelegate() { Paid--; OnAudit.Broadcast(); } // expect: not-marked

	void NextFrame() { Paid++; if (!bQueued) { bQueued = true; GetWorldTimerManager().SetTimerForNextTick(this, &ALedger::SendPaid); } }
	void MuchLater() { Paid++; GetWorldTimerManager().SetTimer(Handle, this, &ALedger::SendPaid, 30.f); } // expect: not-marked

	void ForOwed(TFunctionRef<void(int32&)> Visit) { Visit(Owed); }
	void Forwards(TFunctionRef<void(int32&)> Visit) { ForOwed(Visit); }
	void Halve() { Forwards([](int32& Debt) { Debt /= 2; }); } // expect: not-marked
	void Print() { Forwards([](int32& Debt) { Log(Debt); }); }

	UFUNCTION(BlueprintCallable) void SetPaid(int32 New, bool bMarkDirty = true) { Paid = New; if (bMarkDirty) MARK(Paid); }
	void Twice() { SetPaid(1, false); SetPaid(2); }
	void SetOwed(int32 New, bool bMarkDirty = true) { Owed = New; if (bMarkDirty) MARK(Owed); } // expect: not-marked
	void Quietly() { SetOwed(1, false); }

	void UnlessBatched() { Paid++; if (BatchDepth == 0) MARK(Paid); }
	void InBatch() { Owed++; if (Depth > 0) bPending = true; else MARK(Owed); }
	void EndBatch() { if (--Depth == 0 && bPending) MARK(Owed); }
};

UCLASS()
class APost : public AActor
{
	GENERATED_BODY()
	APost() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Paint;
};

UCLASS()
class UPainter : public UTickableWorldSubsystem
{
	GENERATED_BODY()
	TSet<APost*> Dirty;
	TSet<APost*> Painted;
	TArray<APost*> Posts;
	void Tick(float Step) override { for (APost* Post : Dirty) Post->FlushNetDormancy(); }
	void Listed(APost* Post) { Post->Paint++; Dirty.Add(Post); }
	void Remembered(APost* Post) { Post->Paint++; Painted.Add(Post); } // expect: never-woken
	void Gathered(const TArray<int32>& Indices)
	{
		TSet<APost*> Touched;
		for (int32 At : Indices) { APost* Post = Posts[At]; Post->Paint++; Touched.Add(Post); } // expect: write-before-wake
		for (APost* Post : Touched) Post->FlushNetDormancy();
	}
	void TwoLoops() { for (APost* Post : Posts) Post->FlushNetDormancy(); for (int32 At = 0; At < Posts.Num(); At++) Posts[At]->Paint++; }
};
