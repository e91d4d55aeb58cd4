// A wake or a mark is near, and the scan either follows it or says that it may be the write's own.
struct FBale : public FFastArraySerializerItem { UPROPERTY() int32 Weight; };
struct FBales : public FFastArraySerializer { UPROPERTY() TArray<FBale> Items; };
struct FSale { bool bDone; };
class IMoored { virtual ABuoy* GetBuoy() const = 0; };

class ABuoy : public AActor
{
	ABuoy() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Flashes;
	UPROPERTY(Replicated) TArray<int32> Callers;
	UPROPERTY(EditAnywhere) USoundBase* Bell;
	FTimerHandle Handle;

	void Rouse() { FlushNetDormancy(); }
	void Relight() { FlushNetDormancy(); Flashes = 0; }
	void Coalesced() { Flashes++; if (!GetWorldTimerManager().IsTimerActive(Handle)) GetWorldTimerManager().SetTimer(Handle, this, &ABuoy::Rouse, .2f); } // expect: write-before-wake
	void ByDelegate() { Flashes++; GetWorldTimerManager().SetTimerForNextTick(FTimerDelegate::CreateUObject(this, &ABuoy::Rouse)); } // expect: write-before-wake
	void UntilRelit() { Flashes++; GetWorldTimerManager().SetTimer(Handle, this, &ABuoy::Relight, 1.f); } // expect: never-woken
	void UntilRelitByLambda() { Flashes++; GetWorldTimerManager().SetTimer(Handle, [this] { Relight(); }, 1.f, false); } // expect: never-woken
	void Queued(UTender* Tender) { Flashes++; Tender->Enqueue(this); }
	void ByTheEngine() { Flashes++; GetWorldTimerManager().SetTimerForNextTick(this, &AActor::ForceNetUpdate); } // expect: write-before-wake
	void WithItsChain(const TArray<ABuoy*>& Chain) { FlushNetDormancy(); for (ABuoy* Next : Chain) Next->Flashes++; } // expect: never-woken
	bool bChartDirty;
	void Redraw() { if (bChartDirty) bChartDirty = false; }
	void OnlyRedrawn() { Flashes++; bChartDirty = true; } // expect: never-woken
	void RedrawnAndWoken() { FlushNetDormancy(); Flashes++; bChartDirty = true; }
	void MuchLater() { Flashes++; GetWorldTimerManager().SetTimer(Handle, FTimerDelegate::CreateUObject(this, &ABuoy::Rouse), 60.f, false); } // expect: never-woken
	void SinksLater(float Delay) { Flashes++; GetWorldTimerManager().SetTimer(Handle, [this] { Destroy(); }, Delay, false); } // expect: never-woken
	void SinksIfRammed(AActor* By) { Flashes++; if (Cast<APawn>(By)) Destroy(); } // expect: never-woken
	void Dazzles()
	{
		FlushNetDormancy();
		const int32 Usual = Flashes;
		Flashes = 99;
		GetWorldTimerManager().SetTimer(Handle, [this, Usual] { Flashes = Usual; }, 1.f, false); // expect: never-woken
	}
	TArray<int32> Spares;
	void Refit() { if (Spares.IsEmpty()) { Restock(); for (int32 Each : Spares) Flashes += Each; } } // expect: never-woken
	void Sinks() { Flashes++; SetLifeSpan(0.01f); }
	void SinksSlowly() { Flashes++; SetLifeSpan(5.f); } // expect: never-woken

	void HailAll(const TArray<int32>& Ships) { if (Ships.Num() > 0) FlushNetDormancy(); for (int32 Ship : Ships) Callers.Add(Ship); }
	void HailOnce(int32 Ship) { if (!Callers.Contains(Ship)) FlushNetDormancy(); Callers.AddUnique(Ship); }
	void HailIfFew(int32 Ship) { if (Callers.Num() < 9) FlushNetDormancy(); Callers.Add(Ship); } // expect: never-woken (warning)
	void IfInFog() { if (IsInFog()) FlushNetDormancy(); Flashes++; } // expect: never-woken
	void Ring() { if (!Bell) { Flashes++; return; } FlushNetDormancy(); Flashes--; } // expect: never-woken
	void RingAfter() { Flashes++; if (!Bell) return; FlushNetDormancy(); } // expect: never-woken (warning)
	void ThroughAHelper() { RouseOuter(this); Flashes++; } // expect: never-woken (warning)
};

void RouseOuter(UObject* Object)
{
	AActor* Actor = Cast<AActor>(Object);
	if (!Actor) Actor = Object->GetTypedOuter<AActor>();
	Actor->FlushNetDormancy();
}

class UTender : public UTickableWorldSubsystem
{
	TSet<AActor*> PendingFlush;
	TArray<ABuoy*> Buoys;
	void Enqueue(AActor* Actor) { PendingFlush.Add(Actor); }
	void Tick(float DeltaTime) override { for (AActor* Actor : PendingFlush) Actor->FlushNetDormancy(); }

	void RouseAll() { for (ABuoy* Buoy : Buoys) Buoy->FlushNetDormancy(); }
	void DimAll() { RouseAll(); for (ABuoy* Buoy : Buoys) Buoy->Flashes = 0; }
	void DimFirst() { RouseAll(); Buoys[0]->Flashes = 0; } // expect: never-woken (warning)
	void DimMoored(IMoored* Moored) { Moored->GetBuoy()->Flashes = 0; } // expect: never-woken
};

class UBarn : public UActorComponent
{
	UPROPERTY(Replicated) FBales Bales;
	UPROPERTY(Replicated) int32 Mice;
	FSimpleDelegate OnMouse;

	void Breed() { Mice++; OnMouse.ExecuteIfBound(); } // expect: write-before-wake
	void Chase(UBarn* To) { GetOwner()->FlushNetDormancy(); Mice--; To->Mice++; } // expect: never-woken (warning)
	void ChaseAndWake(UBarn* To) { GetOwner()->FlushNetDormancy(); To->GetOwner()->FlushNetDormancy(); Mice--; To->Mice++; }

	void Recount() { for (FBale& Bale : Bales.Items) Bales.MarkItemDirty(Bale); }
	void ThroughAnUnknown() { GetOwner()->FlushNetDormancy(); Bales.Items[0].Weight++; Keeper()->Recount(); } // expect: not-marked (warning)
	void ThroughAPointer(FBales* Some) { GetOwner()->FlushNetDormancy(); Bales.Items.Pop(); Some->MarkArrayDirty(); } // expect: not-marked (warning)
	void ByItsKey() { GetOwner()->FlushNetDormancy(); Bales.Items.Pop(); Bales.IncrementArrayReplicationKey(); }
	void InAScope() { GetOwner()->FlushNetDormancy(); FRecounting Scope(this); Bales.Items[0].Weight++; } // expect: skipped
};

struct FRecounting
{
	UBarn* Barn;
	~FRecounting() { Barn->Recount(); }
};

class AFarm : public AActor
{
	AFarm() { NetDormancy = DORM_DormantAll; Barn = CreateDefaultSubobject<UBarn>("Barn"); }
	UBarn* Barn;
	void BeginPlay() override { Barn->OnMouse.BindUObject(this, &AFarm::Rouse); }
	void Rouse() { FlushNetDormancy(); }
};

class AFarmhand : public APawn
{
	void Poison(UBarn* Barn) { Barn->Mice = 0; ForceNetUpdate(); } // expect: never-woken
	void Visit(AFarm* Farm) { FlushNetDormancy(); Farm->Barn->Mice = 0; } // expect: never-woken
	void OwnBarns() { FlushNetDormancy(); TArray<UBarn*> Barns; GetComponents(Barns); for (UBarn* Barn : Barns) Barn->Mice = 0; }
	void Knock(AFarm* Farm) { Farm->FlushNetDormancy(); Farm->Barn->Mice = 0; }
};

class ATrough : public AActor
{
	ATrough() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Water;
	void Refill() { Water++; } // expect: never-woken (warning)
	void AskTheNeighbour() { auto Other = Neighbour(); Other->FlushNetDormancy(); Other->Refill(); }
};

class ACairn : public AActor
{
	UPROPERTY(Replicated) int32 Stones;
	bool bIsScenery;
	void BeginPlay() override { if (bIsScenery) SetNetDormancy(DORM_DormantAll); }
	void Add() { if (bIsScenery) FlushNetDormancy(); Stones++; } // expect: never-woken (warning)
	void Take() { Stones--; } // expect: never-woken
};

class AGhostBuoy : public ABuoy
{
	AGhostBuoy() { bReplicates = false; }
	void Flicker() { Flashes++; } // expect: never-woken (warning)
};

class AFarmerState : public APlayerState
{
	UPROPERTY(Replicated) int32 Acres;
	void Buy() { FlushNetDormancy(); Acres++; }
	void Sell() { Acres--; } // expect: never-woken (warning)
};

class AGranary : public AActor
{
	AGranary() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) FBales Bales;
	void Open() { SetNetDormancy(DORM_Awake); }
	void Close() { SetNetDormancy(DORM_DormantAll); }
	void Empty() { Bales.Items.Reset(); Bales.MarkArrayDirty(); ForceNetUpdate(); } // expect: fast-array-before-wake (warning)
	void EmptyAndFlush() { Bales.Items.Reset(); Bales.MarkArrayDirty(); FlushNetDormancy(); } // expect: fast-array-before-wake
};

struct FHammock : public FFastArraySerializerItem
{
	UPROPERTY() int32 Sleeper;
	UPROPERTY() mutable UObject* Blanket;
	UObject* GetBlanket() const { if (!Blanket) Blanket = LoadBlanket(); return Blanket; } // expect: not-marked (warning)
};
struct FHammocks : public FFastArraySerializer { UPROPERTY() TArray<FHammock> Items; };

class AForecastle : public AActor
{
	UPROPERTY(Replicated) FHammocks Hammocks;

	void Tuck(int32 At) { Use(Hammocks.Items[At].GetBlanket()); }
	void Strike(int32 At)
	{
		const int32 Last = Hammocks.Items.Num() - 1;
		if (At != Last) { Hammocks.Items[At] = Hammocks.Items[Last]; Hammocks.MarkItemDirty(Hammocks.Items[At]); }
		Hammocks.Items.RemoveAt(Last); // expect: not-marked (warning)
	}
};
