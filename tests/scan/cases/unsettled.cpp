#define PUSH(Name) DOREPLIFETIME_WITH_PARAMS_FAST(ThisClass, Name, FDoRepLifetimeParams{COND_None, REPNOTIFY_OnChanged, true})
#define MARK(Name) MARK_PROPERTY_DIRTY_FROM_NAME(ThisClass, Name, this)

USTRUCT()
struct FBerth : public FFastArraySerializerItem
{
	GENERATED_BODY()
	UPROPERTY() int32 Depth;
};

USTRUCT()
struct FBerths : public FFastArraySerializer
{
	GENERATED_BODY()
	UPROPERTY() TArray<FBerth> Items;
};

UCLASS()
class UPermit : public UObject
{
	GENERATED_BODY()
	UPROPERTY(Replicated) AActor* Holder;
	UPROPERTY(Replicated) int32 Days;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override { PUSH(Holder); PUSH(Days); }
	void FixupDays() { Days = 1; } // expect: not-marked (warning)
	void Extend() { Days++; } // expect: not-marked
};

UCLASS()
class AMarina : public APawn
{
	GENERATED_BODY()
	UPROPERTY(Replicated) int32 Fee;
	UPROPERTY(Replicated) float Fuel;
	UPROPERTY(Replicated) float Tide;
	UPROPERTY(Replicated) FBerths Berths;
	UPROPERTY(Replicated) FTokenContainer Tokens;
	UPROPERTY(Replicated) FGameplayTagContainer Tags;
	TArray<UPermit*> Permits;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override
	{
		PUSH(Fee); PUSH(Fuel); PUSH(Tide); PUSH(Tokens); PUSH(Tags);
	}

	void ByParameter(bool bQuiet) { Fee++; if (bQuiet) return; MARK(Fee); } // expect: not-marked
	void ByMember() { Fee--; if (Fee <= 0.5f) return; MARK(Fee); } // expect: not-marked
	void ByCall(AActor* Boat) { Fee++; if (Boat->ActorHasTag(Guest)) return; MARK(Fee); } // expect: not-marked (warning)
	void ByLocal() { Fee++; const bool bOpen = Ask(); if (bOpen) MARK(Fee); } // expect: not-marked (warning)

	void ByLookup(int32 Id) { Fee++; MARK_PROPERTY_DIRTY_FROM_NAME(AMarina, Fee, FindMarina(Id)); } // expect: not-marked (warning)

	void Cap(float Tank) { Fuel = FMath::Min(Fuel, Tank); } // expect: not-marked (warning)
	void Fill(float Tank) { Fuel = FMath::Min(Fuel + 1, Tank); } // expect: not-marked

	void Tick(float Step) override { if (State == EState::Open) MARK(Tide); }
	void Surge() { Tide = 9; } // expect: not-marked (warning)

	void AddToken() { Tokens.AddToken(1); } // expect: not-marked (warning)
	void AddTag() { Tags.AddTag(Guest); } // expect: not-marked

	void Grow(int32 First) { Berths.Items.AddDefaulted(2); Berths.Items[First].Depth = 1; Berths.MarkArrayDirty(); } // expect: not-marked (warning)
	void Dredge(int32 First) { Berths.Items[First].Depth = 1; Berths.MarkArrayDirty(); } // expect: not-marked
	void Send(FBerth& Berth) { if (Chart->Shows(Berth)) Berths.MarkItemDirty(Berth); else Berths.MarkArrayDirty(); }
	void Level(int32 A, int32 B)
	{
		Berths.Items[B].Depth++; // expect: not-marked (warning)
		Send(Berths.Items[A]);
		Send(Berths.Items[B]);
	}
	void Close(int32 At) { Berths.Items.RemoveAt(At); Berths.MarkArrayDirty(); }
	void CloseAll() { for (int32 At : Open) Close(At); Berths.Items.Empty(); } // expect: not-marked (warning)

	UFUNCTION(BlueprintCallable) void LoadFromSave() { Fee = 1; } // expect: not-marked (warning)
	UFUNCTION(BlueprintCallable) void LoadCargo() { Fee = 2; } // expect: not-marked
	UFUNCTION(BlueprintCallable) void Deinitialize() { Fee = 0; } // expect: not-marked (warning)
	void PossessedBy(AController* By) override { Fee = 3; } // expect: not-marked (warning)
	void BeginPlay() override { Survey(); Charge(1); }
	UFUNCTION(BlueprintCallable) void Survey() { Fee = 4; } // expect: not-marked (warning)
	UFUNCTION(BlueprintCallable) void Charge(int32 New) { Fee = New; } // expect: not-marked

	void AddPermit(UPermit* Permit) { Permit->Holder = this; Permits.Add(Permit); } // expect: not-marked (warning)
	void Transfer(UPermit* Permit) { Permit->Holder = this; } // expect: not-marked
	void Repair(UPermit* Permit) { Permit->FixupDays(); }
	void Renew(UPermit* Permit) { Permit->Extend(); }
};

UCLASS()
class AMarinaMode : public AGameMode
{
	GENERATED_BODY()
	void PostLogin(APlayerController* New) override
	{
		Cast<ASkipperController>(New)->Mooring = 1; // expect: not-marked (warning)
		Marina->Fuel = 1; // expect: not-marked
	}
	AMarina* Marina;
};

UCLASS()
class ASkipperController : public APlayerController
{
	GENERATED_BODY()
	UPROPERTY(Replicated) int32 Mooring;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override { PUSH(Mooring); }
	void SetupInputComponent() override { InputComponent->BindAction(Next, IE_Pressed, this, &ThisClass::OnNext); }
	void OnNext() { Mooring++; }
	void Reset() override { Mooring = 0; } // expect: not-marked (warning)
};

UCLASS()
class ASlipway : public AActor
{
	GENERATED_BODY()
	ASlipway() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Hull;
	void Tick(float Step) override { if (IsBuilding()) FlushNetDormancy(); }
	void Plank() { Hull++; } // expect: never-woken (warning)
};

UCLASS()
class ADryDock : public AActor
{
	GENERATED_BODY()
	ADryDock() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Hull;
	UPROPERTY(Replicated) int32 Water;
	void Tick(float Step) override { if (IsDraining()) { FlushNetDormancy(); Water--; } }
	void Plank() { Hull++; } // expect: never-woken
};

UCLASS()
class ACompass : public AActor
{
	GENERATED_BODY()
	UPROPERTY(Replicated) uint8 Heading;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override { PUSH(Heading); }
	void Tick(float Step) override { const uint8 New = Read(); if (Heading != New) { Heading = New; MARK(Heading); } }
	void Knock() { Heading++; } // expect: not-marked (warning)
};
