class AFoghorn : public AActor
{
	AFoghorn() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Blasts;
	void BeginPlay() override { GetWorldTimerManager().SetTimer(Handle, this, &AActor::FlushNetDormancy, 1.f, true); }
	UFUNCTION(BlueprintCallable) void Blow() { Blasts++; } // expect: write-before-wake
};

class AFogBell : public AActor
{
	AFogBell() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Strokes;
	void BeginPlay() override { UKismetSystemLibrary::K2_SetTimer(this, TEXT("Send"), 1.f, true); }
	UFUNCTION() void Send() { FlushNetDormancy(); }
	UFUNCTION(BlueprintCallable) void Strike() { Strokes++; } // expect: write-before-wake
};

class AFogLamp : public AActor
{
	AFogLamp() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Flashes;
	void BeginPlay() override
	{
		FTimerDelegate Delegate;
		Delegate.BindUFunction(this, FName("Send"));
		GetWorldTimerManager().SetTimer(Handle, Delegate, 1.f, true);
	}
	UFUNCTION() void Send() { FlushNetDormancy(); }
	UFUNCTION(BlueprintCallable) void Flash() { Flashes++; } // expect: write-before-wake
};

class AFogGun : public AActor
{
	AFogGun() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Shots;
	void BeginPlay() override { UKismetSystemLibrary::K2_SetTimer(this, TEXT("Send"), 1.f, false); }
	UFUNCTION() void Send() { FlushNetDormancy(); }
	UFUNCTION(BlueprintCallable) void Fire() { Shots++; } // expect: never-woken
};

class AMooring : public AActor
{
	AMooring() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Strain;
	UFUNCTION(BlueprintCallable) void Pull() { Strain++; } // expect: never-woken (warning)
};

class ACleat : public AActor
{
	ACleat() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Rust;
	UPROPERTY(Replicated) int32 Paint;
	UFUNCTION(BlueprintCallable) void Repaint() { Paint++; } // expect: never-woken
};

class AQuay : public AActor
{
	TArray<AMooring*> Moorings;
	TArray<ACleat*> Cleats;
	void Tick(float Step) override
	{
		Moorings[Next++ % Moorings.Num()]->FlushNetDormancy();
		if (bRaining) for (ACleat* Each : Cleats) { Each->FlushNetDormancy(); Each->Rust++; }
	}
};

UCLASS()
class AFuse : public AActor
{
	GENERATED_BODY()
	AFuse() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Hp;
	// bLooping is false; the `true` is bMaxOncePerFrame.
	void BeginPlay() override { UKismetSystemLibrary::K2_SetTimer(this, TEXT("Send"), 1.f, false, true); }
	UFUNCTION() void Send() { FlushNetDormancy(); }
	UFUNCTION(BlueprintCallable) void Hit() { Hp--; } // expect: never-woken
};
UCLASS()
class ALamp : public AActor
{
	GENERATED_BODY()
	ALamp() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Hp;
	UFUNCTION() void Send() { FlushNetDormancy(); }
	UFUNCTION(BlueprintCallable) void Hit() { Hp--; UKismetSystemLibrary::K2_SetTimer(this, TEXT("Send"), 0.1f, false); } // expect: write-before-wake
};
UCLASS()
class ABeacon : public AActor
{
	GENERATED_BODY()
	ABeacon() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Hp;
	void BeginPlay() override { GetWorldTimerManager().SetTimer(H, FTimerDelegate::CreateUObject(this, &AActor::FlushNetDormancy), 1.f, true); }
	UFUNCTION(BlueprintCallable) void Hit() { Hp--; } // expect: write-before-wake
};
UCLASS()
class AOre : public AActor
{
	GENERATED_BODY()
	AOre() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Hp;
	UFUNCTION(BlueprintCallable) void Hit() { Hp--; } // expect: never-woken
};
UCLASS()
class AMine : public AActor
{
	GENERATED_BODY()
	// Flushes only the one that it has just made.
	void Tick(float D) override { if (ShouldSpawn()) { AOre* O = GetWorld()->SpawnActor<AOre>(); O->FlushNetDormancy(); } }
};
