USTRUCT()
struct FDial
{
	GENERATED_BODY()
	UPROPERTY() int32 Angle;
	UPROPERTY(NotReplicated) int32 Cached;
	int32 Scratch;
	void Turn() { Angle++; } // expect: never-woken
	int32 Read() const { return Angle; }
};

UCLASS()
class AWinch : public AActor
{
	GENERATED_BODY()
public:
	AWinch();
	UFUNCTION(BlueprintCallable) void Exposed();
	UFUNCTION(Server, Reliable) void ServerPull();
	UFUNCTION(Client, Reliable) void ClientGuess();
	UFUNCTION(BlueprintNativeEvent) void OnPulled();
	UFUNCTION() void HandleRope();
	virtual void Tick(float Seconds) override;
	virtual void Hook() {}
	void Optional(bool bWake = true);
	int32& MutableRope() { return Rope; }
	UPROPERTY(ReplicatedUsing = HandleRope) int32 Rope;
	UPROPERTY(Replicated) FDial Dial;
	UPROPERTY(Replicated) FVector Anchor;
	UPROPERTY(Replicated) TObjectPtr<AWinch> Twin;
	UPROPERTY(Replicated) int32 Slots[4];
	int32 Unsent;
};

static void WakeActor(AActor* Actor) { if (Actor) Actor->FlushNetDormancy(); }
namespace Maths { void Double(int32& Value) { Value *= 2; } } // expect: never-woken

AWinch::AWinch()
{
	SetNetDormancy(DORM_DormantAll);
	Defaults();
}

void AWinch::Defaults() { Rope = 10; }
void AWinch::BeginPlay()
{
	Super::BeginPlay();
	Rope = 5;
	GetWorldTimerManager().SetTimer(Handle, [this] { Rope = 6; }, 1.f, false); // expect: never-woken
}
void AWinch::EndPlay(EEndPlayReason::Type Reason) { Rope = 0; }
void AWinch::HandleRope() { Rope = FMath::Max(Rope, 0); }
void AWinch::ClientGuess_Implementation() { Rope = 1; }

void AWinch::Covered() { Rope = 1; }
void AWinch::HalfCovered() { Rope = 2; } // expect: never-woken
void AWinch::Exposed() { Rope = 3; } // expect: never-woken
void AWinch::ServerPull_Implementation() { Rope = 4; } // expect: never-woken
void AWinch::OnTimer() { Rope = 5; } // expect: never-woken
void AWinch::Tick(float Seconds) { Rope = 6; } // expect: never-woken
void AWinch::OnPulled_Implementation() { Rope = 7; }
void AWinch::WakesFirst()
{
	WakeActor(this);
	Covered();
	HalfCovered();
	Exposed();
	ServerPull();
	OnTimer();
	Tick(0.f);
	OnPulled();
	Hook();
	GetWorldTimerManager().SetTimer(Handle, this, &ThisClass::OnTimer, 1.f);
}
void AWinch::Forgets() { HalfCovered(); HandleRope(); }

void AWinch::Late() { Rope = 8; } // expect: write-before-wake
void AWinch::WakesLast() { Late(); WakeActor(this); }

void AWinch::Optional(bool bWake) { if (bWake) FlushNetDormancy(); Rope = 9; }
void AWinch::UsesDefault() { Optional(); }
void AWinch::WakesItself() { FlushNetDormancy(); Optional(false); }

bool AWinch::TryShorten() { if (Rope < 2) return false; Rope--; return true; } // expect: write-before-wake
void AWinch::Shorten() { if (TryShorten()) FlushNetDormancy(); }

void AWinch::Ping(int32 N) { Rope = N; Pong(N); } // expect: never-woken
void AWinch::Pong(int32 N) { if (N) Ping(N - 1); }

void AWinch::Set(int32 A) { Rope = A; }
void AWinch::Set(int32 A, int32 B) { FlushNetDormancy(); Set(A + B); }

void AWinch::ByReference() { int32& Alias = Rope; Alias = 1; } // expect: never-woken
void AWinch::ByPointer() { auto* Alias = &Rope; *Alias = 1; } // expect: never-woken
void AWinch::ByAccessor() { MutableRope() = 1; } // expect: never-woken
void AWinch::ByArgument() { Maths::Double(Rope); }
void AWinch::ByMethod() { Dial.Turn(); }
void AWinch::ByField() { Anchor.Z += 1; } // expect: never-woken
void AWinch::ByIndex() { Slots[1] = 1; } // expect: never-woken
void AWinch::NotSent() { Dial.Cached = Dial.Read(); Dial.Scratch = 1; Twin->Unsent = 1; Twin->SetActorHiddenInGame(true); }

void AWinch::WakesAnother() { Twin->FlushNetDormancy(); Rope = 1; } // expect: never-woken
void AWinch::WakesItsOwner() { GetOwner()->FlushNetDormancy(); Rope = 1; } // expect: never-woken
void AWinch::WritesAnother() { FlushNetDormancy(); Twin->Rope = 1; } // expect: never-woken

void AWinch::LambdaNow()
{
	auto Pull = [&](int32 By) { Rope += By; };
	FlushNetDormancy();
	Pull(1);
}
void AWinch::LambdaWakes() { Async([Weak = TWeakObjectPtr<AWinch>(this)] { if (AWinch* Self = Weak.Get()) { Self->FlushNetDormancy(); Self->Rope = 1; } }); }
void AWinch::LambdaForgets() { FlushNetDormancy(); Async([Self = this] { Self->Rope = 1; }); } // expect: never-woken
void AWinch::LambdaOnClient() { if (!HasAuthority()) Async([this] { Rope = 1; }); }
void AWinch::Modify(TFunctionRef<void()> Edit) { FlushNetDormancy(); Edit(); }
void AWinch::LambdaThroughHelper() { Modify([this] { Rope = 1; }); }

void AWinch::Setup(int32 Length) { Rope = Length; }

UCLASS()
class ASteamWinch : public AWinch
{
	GENERATED_BODY()
	virtual void Hook() override { Rope = 1; }
	virtual void Covered2() { Super::WakesItself(); Rope = 1; }
};

UCLASS()
class AForeman : public AActor
{
	GENERATED_BODY()
	UPROPERTY() TArray<TObjectPtr<AWinch>> Winches;
	UPROPERTY() AWinch* Latest;

	void Spawn()
	{
		AWinch* Winch = GetWorld()->SpawnActorDeferred<AWinch>(Class, Transform);
		Winch->Rope = 1;
		Winch->Setup(2);
		Winch->FinishSpawning(Transform);
		Latest = Cast<AWinch>(GetWorld()->SpawnActor(Class));
		if (Latest) Latest->Rope = 3;
	}
	void Careful() { for (AWinch* Winch : Winches) { Winch->FlushNetDormancy(); Winch->Rope = 0; } }
	void Indexed(int32 I) { Winches[I]->FlushNetDormancy(); Winches[I]->Rope = 0; }
	void Careless(AActor* Other) { if (auto* Winch = Cast<AWinch>(Other)) Winch->Rope = 0; } // expect: never-woken
	void ThroughCast(AActor* Other) { Other->FlushNetDormancy(); Cast<AWinch>(Other)->Rope = 0; }
};
