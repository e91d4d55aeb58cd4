// A stand-in for the engine, as a project's unit tests may have.
class AActor { public: void FlushNetDormancy() {} };

class ABuoy : public AActor
{
	UPROPERTY(Replicated) int32 Light;
	void BeginPlay() override { if (HasAuthority()) SetNetDormancy(ENetDormancy::DORM_DormantAll); }
	void Blink() { Light++; } // expect: never-woken
	void Bracketed() { SetNetDormancy(DORM_Awake); Light++; SetNetDormancy(DORM_DormantAll); }
	void SleepsAgain() { Light++; SetNetDormancy(DORM_DormantAll); } // expect: never-woken
};

class AFlusher : public AActor
{
	UPROPERTY(Replicated) int32 Light;
	void Right() { FlushNetDormancy(); Light++; }
	void Wrong() { Light++; } // expect: never-woken
};

class AOnlyForces : public AActor
{
	UPROPERTY(Replicated) int32 Light;
	void Hurry() { Light++; ForceNetUpdate(); }
	void Plain() { Light++; }
	void FlushesAnother(AActor* Other) { Other->FlushNetDormancy(); }
};

class AAwakeChild : public AFlusher
{
	AAwakeChild() { NetDormancy = DORM_Never; }
	void Plain() { Light++; }
};

class AFerry : public AActor
{
	AFerry() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Distance;
	void Depart() { SetNetDormancy(DORM_Awake); Distance = 0; }
	void Sail() { Distance++; } // expect: never-woken (warning)
	void Arrive() { Distance = 100; SetNetDormancy(DORM_DormantAll); }
	void Moor() { Distance = 0; FlushNetDormancy(); SetNetDormancy(DORM_DormantAll); }
	void WakesLate() { Distance = 1; SetNetDormancy(DORM_Awake); } // expect: write-before-wake
};

class AToggled : public AActor
{
	UPROPERTY(Replicated) int32 Distance;
	void SetMoving(bool bMoving) { SetNetDormancy(bMoving ? DORM_Awake : DORM_DormantAll); }
	void Sail() { Distance++; } // expect: never-woken (warning)
};

class APlaced : public AActor
{
	APlaced() { NetDormancy = DORM_Initial; }
	UPROPERTY(Replicated) bool bOpen;
	void WriteThenForce() { bOpen = true; ForceNetUpdate(); } // expect: force-update-before-listen
	void ForceThenFlush() { ForceNetUpdate(); FlushNetDormancy(); bOpen = true; }
};

class APlacedChild : public APlaced
{
	void Force() { ForceNetUpdate(); bOpen = false; } // expect: force-update-before-listen
};

class UChainComponent : public UActorComponent
{
public:
	UPROPERTY(Replicated) int32 Links;
	void Covered() { Links++; }
	void Alone() { Links--; } // expect: never-woken
};

class AAnchor : public AActor
{
	AAnchor() { NetDormancy = DORM_DormantAll; Chain = CreateDefaultSubobject<UChainComponent>(TEXT("Chain")); }
	UPROPERTY() TObjectPtr<UChainComponent> Chain;
	void Lower() { FlushNetDormancy(); Chain->Covered(); }
	void Raise() { FlushNetDormancy(); FindComponentByClass<UChainComponent>()->Links = 0; }
};

class UCachingComponent : public UActorComponent
{
	UPROPERTY(Replicated) int32 Links;
	UPROPERTY() AActor* Ship;
	void BeginPlay() override { Ship = GetOwner(); }
	void Cached() { Ship->FlushNetDormancy(); Links++; }
	void Typed() { AAnchor* Anchor = GetOwner<AAnchor>(); if (!ensure(Anchor)) return; Anchor->FlushNetDormancy(); Links++; }
	void Stranger(AActor* Other) { Other->FlushNetDormancy(); Links++; } // expect: never-woken
	void Simulated() { if (GetOwnerRole() != ROLE_Authority) Links++; }
};

class AHarbourMaster : public AActor
{
	void EveryBuoy() { for (TActorIterator<ABuoy> It(GetWorld()); It; ++It) It->Light = 0; } // expect: never-woken
	void InRange() { for (auto* Buoy : TActorRange<ABuoy>(GetWorld())) { Buoy->FlushNetDormancy(); Buoy->Light = 0; } }
	TObjectPool<UCargoItem> Pool;
	void Pooled() { UCargoItem* Item = Pool.Acquire(); Item->Fill(); }
};

class UCargoItem : public UObject
{
	UPROPERTY(Replicated) int32 Weight;
	void Right() { GetTypedOuter<AActor>()->FlushNetDormancy(); Weight++; }
	void Fill() { Weight = 1; }
	void Wrong() { Weight++; } // expect: never-woken
};
