#define PUSH(Name) DOREPLIFETIME_WITH_PARAMS_FAST(ThisClass, Name, FDoRepLifetimeParams{COND_None, REPNOTIFY_OnChanged, true})
#define MARK(Name) MARK_PROPERTY_DIRTY_FROM_NAME(ThisClass, Name, this)

class ATideGauge : public AActor
{
	UPROPERTY(Replicated) float ByClock;
	UPROPERTY(Replicated) float ByCountdown;
	UPROPERTY(Replicated) float ByFrames;
	UPROPERTY(Replicated) float ByTimer;
	UPROPERTY(Replicated) float ByFlag;
	UPROPERTY(Replicated) float Once;
	UPROPERTY(Replicated) float WhenHigh;
	UPROPERTY(Replicated) bool bFlooded;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override
	{
		PUSH(ByClock); PUSH(ByCountdown); PUSH(ByFrames); PUSH(ByTimer); PUSH(ByFlag); PUSH(Once); PUSH(WhenHigh); PUSH(bFlooded);
	}
	void BeginPlay() override { GetWorldTimerManager().SetTimer(Handle, this, &ThisClass::Send, 0.2f, true); }
	float TimeLeft(float Until) { if (!GetWorld()) return 0; return Until - GetWorld()->GetTimeSeconds(); }
	void Send() { MARK(ByTimer); }
	void Tick(float Step) override
	{
		ByClock = ByCountdown = ByFrames = ByTimer = ByFlag = Read();
		const double Now = GetWorld()->GetTimeSeconds();
		if (Now - LastSent > Interval) { LastSent = Now; MARK(ByClock); }
		Left -= Step;
		if (Left <= 0.f) { Left = Interval; MARK(ByCountdown); }
		if (++Frames % 10 == 0) MARK(ByFrames);
		const bool bDue = TimeLeft(NextFlag) < 0;
		if (bDue) MARK(ByFlag);
		WhenHigh = Read(); // expect: not-marked
		if (WhenHigh > Limit) MARK(WhenHigh);
		Drying += Step;
		if (Drying > 60.f) { MARK(bFlooded); bFlooded = false; }
	}
	void PreReplication(IRepChangedPropertyTracker& Tracker) override
	{
		const float Old = Once;
		Once = FMath::Max(Once, 0.f);
		if (Old != Once) MARK(Once);
	}
	UFUNCTION(BlueprintCallable) void Calibrate() { ByClock = 0; }
	UFUNCTION(BlueprintCallable) void Flood() { bFlooded = true; } // expect: not-marked (warning)
	UFUNCTION(BlueprintCallable) void Cached() { Once = 1; if (bHasAuthority && bReplicateLevel) MARK(Once); }
	// Nothing calls this again, so the last value may never go out.
	UFUNCTION(BlueprintCallable) void SetOnce(float New)
	{
		Once = New; // expect: not-marked (warning)
		if (GetWorld()->GetTimeSeconds() - LastSent > Interval) MARK(Once);
	}
};

class AWindsock : public AActor
{
	UPROPERTY(Replicated) float ByLambda;
	UPROPERTY(Replicated) float ByDelegate;
	UPROPERTY(Replicated) float ByOptions;
	UPROPERTY(Replicated) float ByRearming;
	UPROPERTY(Replicated) float ByDeadline;
	UPROPERTY(Replicated) float ByCooldown;
	UPROPERTY(Replicated) float OnlyOnce;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override
	{
		PUSH(ByLambda); PUSH(ByDelegate); PUSH(ByOptions); PUSH(ByRearming); PUSH(ByDeadline); PUSH(ByCooldown); PUSH(OnlyOnce);
	}
	void BeginPlay() override
	{
		GetWorldTimerManager().SetTimer(First, [this] { MARK(ByLambda); }, 0.2f, true);
		FTimerDelegate Delegate;
		Delegate.BindUObject(this, &AWindsock::SendByDelegate);
		GetWorldTimerManager().SetTimer(Second, Delegate, 1.f, true);
		GetWorldTimerManager().SetTimer(Third, this, &AWindsock::SendByOptions, 1.f, {.bLoop = true});
		GetWorldTimerManager().SetTimer(Fourth, this, &AWindsock::SendOnce, 1.f, false);
	}
	void SendByDelegate() { MARK(ByDelegate); }
	void SendByOptions() { MARK(ByOptions); }
	void SendOnce() { MARK(OnlyOnce); }
	void Rearm() { MARK(ByRearming); GetWorldTimerManager().SetTimer(Fifth, this, &AWindsock::Rearm, 1.f); }
	void Tick(float DeltaTime) override
	{
		ByLambda = ByDelegate = ByOptions = ByRearming = ByDeadline = ByCooldown = Read();
		OnlyOnce = Read(); // expect: not-marked
		if (GetWorld()->TimeSeconds >= Next) { Next += 1; MARK(ByDeadline); }
		Wait = FMath::Max(0.f, Wait - DeltaTime);
		if (Wait > 0) return;
		Wait = 1;
		MARK(ByCooldown);
	}
};

class ASundial : public AActor
{
	ASundial() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) float Hour;
	void Tick(float DeltaTime) override
	{
		Hour += DeltaTime; // expect: write-before-wake
		Since += DeltaTime;
		if (Since > 1) { Since = 0; FlushNetDormancy(); }
	}
	void Set() { Hour = 0; } // expect: write-before-wake
};
